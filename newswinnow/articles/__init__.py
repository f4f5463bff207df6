"""Articles with their versions and verdicts. `ingest` is the one door by which an article is stored."""
