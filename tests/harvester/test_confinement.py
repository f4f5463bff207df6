import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from harvester import confinement
from harvester.errors import PageTooLarge
from harvester.extraction import extract
from tests.support import confined_work


@pytest.fixture(autouse=True)
def own_processes(monkeypatch):
    """Ending the shared process would make the next test load the language model again."""
    monkeypatch.setattr(confinement, "_pool", confinement._ProcessPool())
    yield
    confinement._pool.stop()


def test_markup_that_takes_the_parser_too_long_is_refused():
    flood = " ".join(f"a{number:x}" if number % 100 else 'x=">"' for number in range(600_000))
    with pytest.raises(PageTooLarge, match="more time or memory"):
        extract(f"<p {flood}>")


def test_one_process_serves_call_after_call_until_one_outlasts_its_time():
    first = confined_work.process_id()
    assert first == confined_work.process_id() != os.getpid()
    with pytest.raises(PageTooLarge):
        confined_work.spin()
    assert confined_work.process_id() != first


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the bound")
def test_a_call_that_needs_too_much_memory_is_refused():
    with pytest.raises(PageTooLarge):
        confined_work.allocate(800 << 20)


def test_a_process_that_stays_large_is_replaced(monkeypatch):
    monkeypatch.setattr(confinement, "_MOST_KEPT_BYTES", 0)
    assert confined_work.process_id() != confined_work.process_id()


def test_a_fault_reaches_the_caller_with_its_place():
    with pytest.raises(ValueError, match="negative") as raised:
        confined_work.allocate(-1)
    assert "in allocate" in raised.value.__notes__[0]


def test_a_process_that_someone_kills_is_no_fault_of_the_page():
    with pytest.raises(RuntimeError, match="status -9"):
        confined_work.send_signal(signal.SIGKILL)
    assert confined_work.send_signal(signal.SIGTERM) is None


def test_a_path_object_among_the_import_folders_does_no_harm(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "path", [*sys.path, tmp_path])
    assert confined_work.allocate(1) == 1


def test_a_slow_call_does_not_hold_up_the_others(monkeypatch):
    monkeypatch.setattr(confinement, "_PATIENCE", 0)
    busy = confined_work.process_id()
    with confinement._pool.lend():
        assert confined_work.process_id() != busy


def test_each_thread_gets_its_own_answer():
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(confined_work.allocate, range(200))) == list(range(200))


def test_a_forked_program_starts_its_own_process_and_leaves_none_behind():
    code = """
import multiprocessing
from tests.support.confined_work import process_id
mine = process_id()
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply(process_id) != mine == process_id())
"""
    # Reading ends only when every process that inherited standard error has ended.
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("True\n", "")
