"""A real PostgreSQL and a real PgBouncer, as child processes on the loopback address."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

import psycopg
from harness import wait_for

# Both programs refuse to run as root.
UNPRIVILEGED = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}


def find_program(name):
    debian_directories = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    path = os.pathsep.join([os.environ["PATH"], *map(str, debian_directories), "/usr/sbin"])
    program = shutil.which(name, path=path)
    assert program, f"{name} is not installed; scripts/packages.txt names its package"
    return program


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def can_connect(url):
    with contextlib.suppress(psycopg.OperationalError):
        psycopg.connect(url).close()
        return True
    return False


def execute_sql(url, statement):
    """Returns the rows, if the statement yields any."""
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


@contextlib.contextmanager
def create_private_directory():
    """In memory if there is room: each database is hundreds of files, slow to delete on a disk."""
    in_memory = os.path.isdir("/dev/shm") and shutil.disk_usage("/dev/shm").free > 1 << 30
    with tempfile.TemporaryDirectory(dir="/dev/shm" if in_memory else None) as directory:
        if UNPRIVILEGED:
            os.chown(directory, UNPRIVILEGED["user"], UNPRIVILEGED["group"])
        yield Path(directory)


@contextlib.contextmanager
def run_service(command, directory, url, stop_signal):
    log_path = directory / "service.log"
    with log_path.open("w") as log:
        process = subprocess.Popen(command, cwd=directory, stdout=log, stderr=log, **UNPRIVILEGED)
    try:
        wait_for(lambda: process.poll() is not None or can_connect(url))
        assert process.poll() is None, log_path.read_text()
        yield
    finally:
        process.send_signal(stop_signal)
        process.wait()


class LocalPostgres:
    """Its TLS certificate is self-signed, for the name `localhost`."""

    def __init__(self, directory):
        self.port = find_free_port()
        self.certificate = directory / "data/server.crt"
        self.log = directory / "service.log"
        self.admin_url = self.get_url("postgres", user="postgres")

    def get_url(self, database, user="arena", host="127.0.0.1"):
        return f"postgresql://{user}@{host}:{self.port}/{database}"

    def create_database(self, owner="arena"):
        """Returns its URL for the user `arena`, who is no superuser."""
        name = f"test_{uuid.uuid4().hex}"
        execute_sql(self.admin_url, f"CREATE DATABASE {name} OWNER {owner}")
        return self.get_url(name)


@contextlib.contextmanager
def run_postgres():
    with create_private_directory() as directory:
        postgres = LocalPostgres(directory)
        initdb = "--no-sync --auth=trust --username=postgres --encoding=UTF8 --no-locale data"
        openssl = (
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost "
            "-keyout data/server.key -out data/server.crt"
        )
        for name, arguments in (("initdb", initdb), ("openssl", openssl)):
            command = [find_program(name), *arguments.split()]
            subprocess.run(command, cwd=directory, check=True, capture_output=True, **UNPRIVILEGED)
        settings = "ssl=on fsync=off max_connections=20 listen_addresses=127.0.0.1"
        command = [find_program("postgres"), "-D", "data", "-p", str(postgres.port), "-k", ""]
        command += [f"--{setting}" for setting in settings.split()]
        with run_service(command, directory, postgres.admin_url, signal.SIGQUIT):
            execute_sql(postgres.admin_url, "CREATE USER arena")
            yield postgres


@contextlib.contextmanager
def run_pgbouncer(postgres, url):
    """Yields the equivalent of `url` through a pooler in transaction mode."""
    port = find_free_port()
    with create_private_directory() as directory:
        (directory / "users").write_text('"arena" ""\n')
        (directory / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = trust\nauth_file = users\npool_mode = transaction\n"
        )
        pooled_url = url.replace(f":{postgres.port}/", f":{port}/")
        command = [find_program("pgbouncer"), "pgbouncer.ini"]
        with run_service(command, directory, pooled_url, signal.SIGQUIT):
            yield pooled_url
