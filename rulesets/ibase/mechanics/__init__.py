"""The iBase rules that several actions share."""
