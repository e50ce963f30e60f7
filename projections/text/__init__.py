"""Renderers for terminals, Markdown, CSV and JSON."""
