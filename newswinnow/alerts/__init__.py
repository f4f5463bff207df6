"""Saved searches, and the alerts and feeds that tell people of their new hits."""
