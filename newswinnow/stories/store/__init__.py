"""The SQL of stories: their rows, their articles' texts and dates, and the keys that lead to reprints."""
