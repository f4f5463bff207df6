"""The SQL of articles, versions and verdicts."""
