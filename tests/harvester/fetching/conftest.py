import socket
from functools import partial

import aiodns
import pytest


@pytest.fixture
def name_server(monkeypatch):
    """The harvester's only DNS server. It says nothing unless the test answers."""
    with socket.socket(type=socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{server.getsockname()[1]}"
        monkeypatch.setattr(aiodns, "DNSResolver", partial(aiodns.DNSResolver, nameservers=[address]))
        yield server
