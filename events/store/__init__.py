"""The append-only SQLite event store."""
