"""The SQL of fact-checks and their matches."""
