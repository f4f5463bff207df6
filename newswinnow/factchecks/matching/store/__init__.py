"""The SQL of matching."""
