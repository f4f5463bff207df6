"""Fact-checks, and where they come from."""
