"""The rules that several Spellchrome actions share."""
