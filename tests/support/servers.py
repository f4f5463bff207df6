"""Real PostgreSQL, Redis, RabbitMQ and OpenSearch on loopback. tests/services/cluster.sh installs them."""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.support.commands import eventually, free_port

# None of these servers runs as root.
_USER = {"user": "nobody", "group": "nogroup", "extra_groups": []} if os.geteuid() == 0 else {}


class Server:
    """A server that a test can stop and start again, on the same port and data."""

    stop_signal = signal.SIGTERM

    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="newswinnow-test-"))
        if _USER:
            shutil.chown(self.folder, _USER["user"])
        self.options = {
            "cwd": self.folder,
            "env": {"PATH": os.environ["PATH"], "HOME": str(self.folder)},
            **_USER,
        }
        self.process = None

    def start(self):
        if self.process:
            return
        log = self.folder / "log.txt"
        with log.open("a") as file:
            self.process = subprocess.Popen(
                self.command(),
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
                process_group=0,
                **self.options,
            )

        def ready():
            assert self.process.poll() is None, log.read_text()[-3000:]
            with suppress(OSError):
                return self.answers()

        eventually(ready, 220)

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(60)
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None

    def remove(self):
        self.stop()
        shutil.rmtree(self.folder)

    def answers(self):
        socket.create_connection(("127.0.0.1", self.port), 1).close()
        return True


def _program(*candidates):
    found = next((path for path in candidates if path and Path(path).exists()), None)
    return found or pytest.fail("A server is missing: run tests/services/cluster.sh as root.", pytrace=False)


class Postgres(Server):
    stop_signal = signal.SIGINT  # without waiting for its clients
    password = "a-database-password"

    def command(self):
        programs = Path(_program(*sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)))
        if not (self.folder / "data").exists():
            initdb = [programs / "initdb", "data", "--no-sync", "-U", "test", "-A", "trust", "-E", "UTF8"]
            subprocess.run(initdb, check=True, capture_output=True, **self.options)
        return [programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ".", "-F"]

    def url(self, name="postgres"):
        return f"postgresql://test:{self.password}@127.0.0.1:{self.port}/{name}"

    def answers(self):
        import psycopg

        with suppress(psycopg.OperationalError), psycopg.connect(self.url()):
            return True

    @contextmanager
    def database(self):
        """Gives the URL of a new database."""
        name = f"test_{secrets.token_hex(6)}"
        self._execute(f"CREATE DATABASE {name}")
        yield self.url(name)
        self._execute(f"DROP DATABASE {name} WITH (FORCE)")

    def _execute(self, statement):
        import psycopg

        self.start()  # a test that failed may have left it stopped
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(statement)


class PgBouncer(Server):
    """Pools one connection to a PostgreSQL server between all its clients, by transaction."""

    def __init__(self, postgres):
        super().__init__()
        (self.folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=test\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\ndefault_pool_size = 1\n"
        )

    def command(self):
        return [_program("/usr/sbin/pgbouncer"), "pgbouncer.ini"]


class Redis(Server):
    password = "a-broker-password"

    def command(self):
        options = [
            "--bind",
            "127.0.0.1",
            "--port",
            str(self.port),
            "--save",
            "",
            "--requirepass",
            self.password,
        ]
        return [_program(shutil.which("redis-server")), *options]

    def url(self):
        return f"redis://:{self.password}@127.0.0.1:{self.port}/0"

    def flush(self):
        import redis

        with redis.Redis.from_url(self.url()) as client:
            client.flushall()


class RabbitMQ(Server):
    password = "a-broker-password"

    def __init__(self):
        super().__init__()
        settings = (
            f"listeners.tcp.1 = 127.0.0.1:{self.port}\ndefault_user = test\ndefault_pass = {self.password}\n"
        )
        (self.folder / "rabbitmq.conf").write_text(settings)
        (self.folder / "plugins").write_text("[].")
        self.options["env"] |= {
            "ERL_EPMD_ADDRESS": "127.0.0.1",
            "ERL_EPMD_PORT": str(free_port()),
            "RABBITMQ_DIST_PORT": str(free_port()),
            "RABBITMQ_NODENAME": "test@localhost",
            "RABBITMQ_CONFIG_FILE": f"{self.folder}/rabbitmq.conf",
            "RABBITMQ_ENABLED_PLUGINS_FILE": f"{self.folder}/plugins",
            "RABBITMQ_MNESIA_BASE": f"{self.folder}/data",
            "RABBITMQ_LOG_BASE": f"{self.folder}/log",
            "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": (
                "-kernel inet_dist_use_interface {127,0,0,1} +sbwt none +sbwtdcpu none +sbwtdio none"
            ),
        }

    def command(self):
        # Erlang's name server is started here, or it would make itself a daemon that outlives the tests.
        return ["sh", "-c", f"epmd & sleep 0.3; exec {_program('/usr/lib/rabbitmq/bin/rabbitmq-server')}"]

    def url(self):
        return f"amqp://test:{self.password}@127.0.0.1:{self.port}//"

    def flush(self):
        from kombu import Connection

        with Connection(self.url()) as connection:
            for queue in ("newswinnow.harvest", "newswinnow.detect"):
                connection.channel().queue_delete(queue)


class SearchServer(Server):
    """OpenSearch, or with TEST_ELASTICSEARCH_IMAGE a container of Elasticsearch itself."""

    def command(self):
        if image := os.environ.get("TEST_ELASTICSEARCH_IMAGE"):
            self.options = {}  # the container has its own user
            settings = [
                "discovery.type=single-node",
                "xpack.security.enabled=false",
                "cluster.routing.allocation.disk.threshold_enabled=false",
                "ES_JAVA_OPTS=-Xms1g -Xmx1g",
            ]
            return [
                *("docker", "run", "--rm", f"--publish=127.0.0.1:{self.port}:9200"),
                f"--volume={self.folder.name}:/usr/share/elasticsearch/data",
                *(f"--env={setting}" for setting in settings),
                image,
            ]
        prefix = Path(os.environ.get("TEST_OPENSEARCH_PREFIX", "/opt/newswinnow-opensearch"))
        home = Path(_program(prefix / "libexec/opensearch"))
        config = self.folder / "config"
        config.mkdir(exist_ok=True)
        if _USER:
            shutil.chown(config, _USER["user"])
        shutil.copy(home / "config/log4j2.properties", config)
        (config / "jvm.options").write_text(
            (home / "config/jvm.options").read_text().replace("logs/", f"{self.folder}/")
        )
        (config / "opensearch.yml").write_text(
            "discovery.type: single-node\nnetwork.host: 127.0.0.1\ntransport.port: 0\n"
            f"http.port: {self.port}\n"
            f"path.data: {self.folder}/data\npath.logs: {self.folder}/logs\n"
            "cluster.routing.allocation.disk.threshold_enabled: false\n"
        )
        self.options["env"] |= {
            "OPENSEARCH_JAVA_HOME": str(prefix / "lib/jvm"),
            "OPENSEARCH_PATH_CONF": str(config),
            "OPENSEARCH_JAVA_OPTS": os.environ.get("TEST_JAVA_OPTS", "-Xms1g -Xmx1g -XX:TieredStopAtLevel=1"),
            "OPENSEARCH_TMPDIR": str(self.folder),
        }
        return [home / "bin/opensearch"]

    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @contextmanager
    def alias(self):
        """Gives a new name for an installation's indices."""
        name = f"test-{secrets.token_hex(6)}"
        self.start()  # a test that failed may have left it stopped
        yield name
        self.start()
        with urllib.request.urlopen(f"{self.url()}/{name}-*/_alias") as listing:
            for index in json.load(listing):
                urllib.request.urlopen(
                    urllib.request.Request(f"{self.url()}/{index}", method="DELETE")
                ).close()

    def answers(self):
        with urllib.request.urlopen(f"{self.url()}/_cluster/health?wait_for_status=yellow", timeout=5):
            return True


def _fixture(kind, name):
    @pytest.fixture(scope="session", name=name)
    def running():
        server = kind()
        try:
            server.start()
            yield server
        finally:
            server.remove()

    return running


postgres = _fixture(Postgres, "postgres")
redis_server = _fixture(Redis, "redis_server")
rabbitmq = _fixture(RabbitMQ, "rabbitmq")
search_server = _fixture(SearchServer, "search_server")
