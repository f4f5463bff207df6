"""The SQL of reviews: the log of actions, the triggers, the queues, and who has a story open."""
