"""The sources that are watched, and their lists."""
