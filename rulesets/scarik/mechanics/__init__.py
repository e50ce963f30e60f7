"""The rules that several actions share."""
