"""The library's exceptions."""


class UserFileError(Exception):
    """A file cannot be read as it is. The message names the cause, and is fit to show to its owner."""
