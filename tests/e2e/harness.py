"""Runs the real programs, as a user would."""

import functools
import json
import os
import shlex
import signal
import subprocess
import time
import uuid
from pathlib import Path

import psycopg
import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ARENA_BUILD", ROOT / "build"))

os.environ["ARENA_PROGRAM"] = str(BUILD / "arena")
os.environ["PYTHONPATH"] = str(ROOT / "client" / "python")

opens_sqlite = pytest.mark.skipif(
    "ARENA_TEST_POSTGRES" in os.environ, reason="it opens the SQLite file itself"
)


def start(command, under=(), **options):
    """Starts `arena COMMAND`, as the last arguments of `under` if that is given."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*under, BUILD / "arena", *shlex.split(command)], **pipes | options)


def output_of(process):
    out, err = process.communicate()
    assert process.returncode == 0, err
    return out


def result_of(process):
    return json.loads(output_of(process))


def arena(command):
    """The output of a command that must succeed."""
    return output_of(start(command))


def result(command):
    return result_of(start(command + " --json"))


def refusal(command):
    """The message of a command that must fail, and not by a signal."""
    process = start(command)
    _, err = process.communicate()
    assert process.returncode > 0, err
    return err


def new_room():
    return uuid.uuid4().hex


def public_data(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"the public data file {name} is absent")
    return path


@functools.cache
def database_flag(folder):
    """With ARENA_TEST_POSTGRES, the servers of each folder get a new database there."""
    if not (url := os.environ.get("ARENA_TEST_POSTGRES")):
        return ""
    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"--database {url.rpartition('/')[0]}/{name}"


def wait_for(condition):
    """Returns its first true value. The test's own time limit bounds the wait."""
    while not (value := condition()):
        time.sleep(0.05)
    return value


class Worker:
    """`arena worker` beside the server of `folder`. Only with `docker` does it find an engine."""

    def __init__(self, folder, flags="", docker=False, database_url=None):
        self.log = folder / f"worker-{uuid.uuid4().hex[:6]}.log"
        database = database_flag(folder) or "--database arena-data"
        if database_url:
            database = f"--database {database_url}"
        environment = os.environ | ({} if docker else {"DOCKER_HOST": f"unix://{folder}/nothing"})
        with self.log.open("w") as log:
            command = f"worker {database} --seats {folder}/seats {flags}"
            self.process = start(command, stderr=log, cwd=folder, env=environment)
        wait_for(lambda: "playing up to" in self.log.read_text() or self.process.poll() is not None)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate()
        assert self.process.returncode in (0, -signal.SIGKILL), self.log.read_text()


class Server:
    def __init__(self, folder, flags="--listen 127.0.0.1:0", web="--web off", **options):
        flags += " " + database_flag(folder)
        self.log = folder / "server.log"
        with self.log.open("a") as log:
            self.process = start(f"serve {flags} {web}", **{"stderr": log, "cwd": folder} | options)
        line = self.process.stdout.readline()
        assert line.startswith("Listening on "), self.log.read_text()
        self.address = line.split()[-1]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate()
        assert self.process.returncode == 0, self.log.read_text()

    def await_log(self, words):
        while words not in self.log.read_text():
            assert self.process.poll() is None
            time.sleep(0.01)

    def results(self):
        return result(f"results --server {self.address}")

    def play(self, flags):
        return start(f"play --server {self.address} --json {flags}")

    def meet(self, learner, adversary):
        """Plays two remote bots, each given by its spec and flags. Both must get one result."""
        room = new_room()
        seats = [
            self.play(f"--room {room} --learner {learner}"),
            self.play(f"--room {room} --adversary {adversary}"),
        ]
        for_learner, for_adversary = map(result_of, seats)
        assert for_learner | {"bot_seed": 0} == for_adversary | {"bot_seed": 0}
        return for_learner
