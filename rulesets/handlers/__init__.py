"""Command handlers that all rulesets share."""
