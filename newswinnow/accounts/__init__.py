"""Who may use an installation: users and their roles, sessions and API tokens."""
