"""The overviews: the dashboard, Spreading, Compare and an outlet's profile."""
