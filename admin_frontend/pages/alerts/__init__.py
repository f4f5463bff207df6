"""Saved searches, and the destinations of their alerts."""
