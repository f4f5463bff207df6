"""The harvester's exceptions."""


class HarvesterError(Exception):
    """A mistake of the caller's, in one sentence fit to show to a person."""
