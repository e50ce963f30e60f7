"""Rules that several S&S actions share."""
