"""What processes use, read from /proc (Linux only)."""

import os
from pathlib import Path


def children(pid: int) -> list[int]:
    threads = Path(f"/proc/{pid}/task").iterdir()
    return [int(child) for thread in threads for child in (thread / "children").read_text().split()]


def cpu_seconds(pid: int) -> float:
    """Of a process and its children, living or ended."""
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
    return sum(map(int, ticks)) / 100 + sum(map(cpu_seconds, children(pid)))


def own_cpu_seconds() -> float:
    """Of this process and its children, among them the one that parses pages."""
    return cpu_seconds(os.getpid())


def megabytes(pid: int, field: str = "VmRSS") -> int:
    """Resident memory, or with `VmHWM` its peak. A process that has just ended has none."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next((int(line.split()[1]) // 1024 for line in lines if line.startswith(field)), 0)


def forget_peak(pid: int) -> None:
    Path(f"/proc/{pid}/clear_refs").write_text("5")


def last_argument(pid: int) -> str:
    return Path(f"/proc/{pid}/cmdline").read_text().rstrip("\0").rpartition("\0")[2]
