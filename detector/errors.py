"""The detector's exceptions."""


class DetectorError(Exception):
    """Something that a user can put right, in one sentence fit to show to them."""


class DeviceFailure(DetectorError):
    """A GPU has failed in a way that lasts until the process ends, so its owner should stop."""


def first_line(error: Exception) -> str:
    """Return the first line of another library's message, ready to be set inside a sentence."""
    return str(error).strip().partition("\n")[0].rstrip(".")
