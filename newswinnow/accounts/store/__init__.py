"""The SQL of users, their credentials, and who last edited what."""
