"""The queues, and an article's page with all that can be decided on it."""
