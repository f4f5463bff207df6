"""What processes use (Linux only)."""

import os
from contextlib import suppress
from pathlib import Path

import psutil


def children(pid: int) -> list[int]:
    return [child.pid for child in psutil.Process(pid).children()]


def family(pid: int) -> list[int]:
    """A process and all its descendants, such as the one that parses pages."""
    return [pid, *(child.pid for child in psutil.Process(pid).children(recursive=True))]


def cpu_seconds(pid: int) -> float:
    """Of a process and its descendants, living or ended."""
    return sum(sum(psutil.Process(each).cpu_times()[:4]) for each in family(pid))


def own_cpu_seconds() -> float:
    return cpu_seconds(os.getpid())


def megabytes(pid: int, field: str = "VmRSS") -> int:
    """The resident memory of a process and its descendants, or with `VmHWM` the sum of their peaks."""
    total = 0
    for each in family(pid):
        with suppress(OSError):  # it has just ended
            lines = Path(f"/proc/{each}/status").read_text().splitlines()
            total += sum(int(line.split()[1]) for line in lines if line.startswith(field))
    return total // 1024


def forget_peak(pid: int) -> None:
    for each in family(pid):
        Path(f"/proc/{each}/clear_refs").write_text("5")


def last_argument(pid: int) -> str:
    return psutil.Process(pid).cmdline()[-1]
