"""The event vocabulary, dice, the timeline and the log store."""
