import threading

from newswinnow.jobs.supervisor import supervise
from tests.support.commands import eventually
from tests.support.installation import environment


def test_a_process_past_its_memory_is_killed_and_restarted(one_machine, monkeypatch, caplog):
    for name, value in environment(one_machine).items():
        monkeypatch.setenv(name, value)
    stopping = threading.Event()
    supervisor = threading.Thread(target=supervise, args=({("scheduler",): 5_000_000}, stopping))
    supervisor.start()
    try:
        eventually(lambda: caplog.text.count("`scheduler` took over 5 MB of memory.") > 1)
    finally:
        stopping.set()
        supervisor.join()
    assert "`scheduler` ended with status -9, and is restarted." in caplog.text
