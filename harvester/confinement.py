"""What the web sends is parsed in a process of its own, so that no shape of it can cost more than its bounds.

The process serves one call after another. The system ends it at a bound, and the next call starts a new one.
"""

import atexit
import gc
import os
import resource
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from multiprocessing.connection import Connection, Pipe
from queue import Empty, LifoQueue
from typing import Any, ParamSpec, TypeVar

import psutil

from harvester import limits
from harvester.errors import PageTooLarge

_COMMAND = (sys.executable, "-P", "-c", f"from {__name__} import serve; serve()")
_OUT_OF_MEMORY = 3  # as an exit status
# A library in C may crash where Python would raise a MemoryError.
_AT_A_BOUND = (-signal.SIGPROF, _OUT_OF_MEMORY, -signal.SIGSEGV, -signal.SIGABRT)
_MOST_KEPT_BYTES = 250 << 20  # between calls; a process does not give back all that a vast page took
_PATIENCE = 3  # seconds for which a call waits for the first process, before it turns to the spare one

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def confined(seconds: float) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Decorate a function of plain values, which then raises `PageTooLarge` past these CPU-seconds."""

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @wraps(function)
        def call(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
            with _pool.lend() as process:
                result = process.ask((call, seconds, arguments, options))
            if isinstance(result, Exception):
                raise result
            return result

        return call

    return decorate


@contextmanager
def tighter_limit(seconds: float) -> Iterator[None]:
    """Give one step of a confined function fewer CPU-seconds than the whole has left."""
    held_back = signal.getitimer(signal.ITIMER_PROF)[0] - seconds
    if held_back <= 0:
        yield
        return
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, signal.getitimer(signal.ITIMER_PROF)[0] + held_back)


class _ParsingProcess:
    """The caller's end of one process, which starts when it is first asked."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None

    def ask(self, call: tuple[Any, ...]) -> Any:
        if self._child is None or self._child.poll() is not None:
            self._child = self._start()
            self._usage = psutil.Process(self._child.pid)
        child = self._child
        try:
            self._connection.send(call)
            result = self._connection.recv()
        except (EOFError, ConnectionError):
            if (status := child.wait()) in _AT_A_BOUND:
                raise PageTooLarge("The page needs more time or memory than one may take.") from None
            raise RuntimeError(f"The process that parses pages ended with status {status}.") from None
        except BaseException:  # such as Ctrl-C, after which its answer would go to the next call
            self.stop()
            raise
        if self._usage.memory_info().rss > _MOST_KEPT_BYTES:
            self.stop()
        return result

    def stop(self) -> None:
        if self._child:
            self._child.kill()
            self._child.wait()

    def _start(self) -> subprocess.Popen[bytes]:
        self._connection, theirs = Pipe()
        folders = (each for each in sys.path if isinstance(each, str))  # imports pass over the others too
        # NumPy would start a thread for each core, whose buffers count against the bound.
        variables = os.environ | {"PYTHONPATH": os.pathsep.join(folders), "OPENBLAS_NUM_THREADS": "1"}
        with theirs:  # a group of its own keeps the terminal's Ctrl-C from it
            return subprocess.Popen(
                _COMMAND, stdin=theirs.fileno(), stdout=subprocess.DEVNULL, env=variables, process_group=0
            )


class _ProcessPool:
    """One process, and a spare one so that a slow page does not hold up all others."""

    def __init__(self) -> None:
        self.start_afresh()

    def start_afresh(self) -> None:
        first, spare = self._all = _ParsingProcess(), _ParsingProcess()
        self._idle: LifoQueue[_ParsingProcess] = LifoQueue()
        self._idle.put(first)
        self._unused = iter([spare])

    @contextmanager
    def lend(self) -> Iterator[_ParsingProcess]:
        try:
            process = self._idle.get(timeout=_PATIENCE)
        except Empty:
            process = next(self._unused, None) or self._idle.get()
        try:
            yield process
        finally:
            self._idle.put(process)

    def stop(self) -> None:
        for process in self._all:
            process.stop()


_pool = _ProcessPool()
atexit.register(_pool.stop)
os.register_at_fork(after_in_child=_pool.start_afresh)


def serve() -> None:
    """Answer the calls that come on standard input, until their caller has gone."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a service manager sends it to all, and the caller decides
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":  # no other system enforces it
        with suppress(ValueError):  # a lower limit is in force
            resource.setrlimit(resource.RLIMIT_DATA, (limits.PARSING_BYTES, limits.PARSING_BYTES))
    gc.set_threshold(10_000)  # a page's many objects are freed without the collector
    connection = Connection(sys.stdin.fileno())
    try:
        while True:
            connection.send(_answer(*connection.recv()))
    except MemoryError:
        os._exit(_OUT_OF_MEMORY)
    except (EOFError, OSError):
        os._exit(0)


def _answer(call: Any, seconds: float, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """Return the function's result, or the exception that it raised."""
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        return call.__wrapped__(*arguments, **options)
    except MemoryError:
        raise
    except Exception as error:
        error.add_note("".join(traceback.format_tb(error.__traceback__)))  # which pickling leaves behind
        return error
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
