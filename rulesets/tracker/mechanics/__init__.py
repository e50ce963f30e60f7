"""Rules that tracker intentions and rulings share."""
