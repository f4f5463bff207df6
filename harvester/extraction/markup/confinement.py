"""A heavy page is read in a process of its own, so that no shape of markup can cost more than its bounds."""

import os
import pickle
import resource
import subprocess
import sys
import threading
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from harvester.errors import HarvesterError
from harvester.extraction.markup.limits import PageTooLarge

CPU_SECONDS = 10
MEMORY_BYTES = 700 << 20
# Past these a page is heavy. Of a thousand real ones, none was.
_LIGHT_TAGS, _LIGHT_BYTES = 20_000, 3 << 20
_CHILD = (sys.executable, "-P", "-c", f"from {__name__} import answer; answer()")

_one_at_a_time = threading.Lock()
_is_confined = False

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class _HeavyPage(Exception):
    """The markup may be parsed only in confinement."""


def require_light(markup: bytes, tag_count: int) -> None:
    """Hand heavy markup back to the `confined_if_heavy` function that is reading it."""
    if not _is_confined and (tag_count > _LIGHT_TAGS or len(markup) > _LIGHT_BYTES):
        raise _HeavyPage


def confined_if_heavy(read: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Decorate a function that parses markup, and that takes and returns plain values."""

    @wraps(read)
    def confined(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        try:
            return read(*arguments, **options)
        except _HeavyPage:
            call = pickle.dumps((confined, arguments, options))
        with _one_at_a_time:
            child = subprocess.run(
                _CHILD, input=call, capture_output=True, env=os.environ | _child_variables()
            )
        if child.returncode:
            raise PageTooLarge(
                f"The page needs more than {CPU_SECONDS} seconds or {MEMORY_BYTES >> 20} MB to be read."
            )
        if isinstance(result := pickle.loads(child.stdout), HarvesterError):
            raise result
        return result

    return confined


def _child_variables() -> dict[str, str]:
    # NumPy would start a thread for each core, whose buffers count against the bound.
    return {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}


def answer() -> None:
    """Run the call that comes on standard input within the bounds, and write back what it gave."""
    global _is_confined
    _is_confined = True
    read, arguments, options = pickle.load(sys.stdin.buffer)
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    if sys.platform == "linux":  # no other system enforces it
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    try:
        result = read(*arguments, **options)
    except HarvesterError as error:
        result = error
    pickle.dump(result, sys.stdout.buffer)
