"""The command line and the prompt. Each command parses its words, calls `api`, and prints."""
