"""Saved searches, and the alerts and feeds that tell people of their new hits.

`checking` finds what is news to a search, and `delivery` sends it to each recipient of a destination.
"""
