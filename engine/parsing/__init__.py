"""Converting user input (names, values, rosters) to typed data."""
