"""The Spherus rules that techniques and reactions share."""
