"""The web front end: pages for people, and an API for programs. Both call the platform, and hold no logic."""

from admin_frontend.app import create_app

__all__ = ["create_app"]
