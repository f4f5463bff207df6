"""The detector's exceptions."""


class DetectorError(Exception):
    """Something that a user can put right, in one sentence fit to show to them."""
