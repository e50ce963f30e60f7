"""Self-contained HTML pages that need no network."""
