"""Sealed matches on a mock engine: Docker's variants, and failures that are not the bot's."""

import contextlib
import hashlib
import json
import signal
import sqlite3
import time

import psycopg
import pytest
from competition import GAME, Contest
from harness import BUILD, Worker, opens_sqlite, wait_for
from local_postgres import execute_sql
from mock_engine import FOREIGN_ARCHITECTURE, MockEngine, write_image_archive

RULES = (
    GAME.replace("rounds = 1000", "rounds = 30") + '[[phases]]\nkind = "ranked"\nsealed = true\n'
)
PLAY = f"exec {BUILD}/arena play --server $ARENA_SEAT --learner exp3 --against bernoulli"
MAX_ATTEMPTS = 10


@pytest.fixture
def engine(tmp_path, monkeypatch):
    with MockEngine(tmp_path / "engine") as running:
        monkeypatch.setenv("DOCKER_HOST", running.host)
        yield running


def seal_script(contest, script=PLAY, *flags, team="red", **image_options):
    archive = contest.folder / "bot.tar"
    write_image_archive(archive, ["/bin/sh", "-c", script], **image_options)
    contest.host("seal", team, "--as", "learner", "--tar", archive, *flags)


def wait_for_endings(contest):
    contest.await_sealed_matches()
    return [match["ending"] for match in contest.results()]


def wait_for_log(worker, text):
    wait_for(lambda: text in worker.log.read_text())


def get_engine_status(directory):
    """The first line that a new worker logs about its engine."""

    def find_line():
        lines = worker.log.read_text().splitlines()
        return next((line for line in lines if "sealed matches" in line), None)

    with Worker(directory, docker=True) as worker:
        return wait_for(find_line)


def write_context(config_directory, name, host):
    directory = config_directory / "contexts/meta" / hashlib.sha256(name.encode()).hexdigest()
    directory.mkdir(parents=True)
    metadata = {"Name": name, "Metadata": {}, "Endpoints": {"docker": {"Host": host}}}
    (directory / "meta.json").write_text(json.dumps(metadata))


def test_the_engine_is_selected_as_the_docker_command_selects_it(tmp_path, engine, monkeypatch):
    config_directory = tmp_path / "config"
    write_context(config_directory, "stopped", f"unix://{tmp_path}/stopped")
    write_context(config_directory, "rootless", engine.host)
    write_context(config_directory, "remote", "ssh://builder")
    (config_directory / "config.json").write_text('{"currentContext": "stopped"}')
    monkeypatch.setenv("DOCKER_CONFIG", str(config_directory))
    assert "Docker answers" in get_engine_status(tmp_path)
    monkeypatch.delenv("DOCKER_HOST")
    for context, expected in {
        "": f"cannot reach Docker at {tmp_path}/stopped",
        "rootless": "Docker answers",
        "remote": "context 'remote' is 'ssh://builder'",
        "deleted": "context 'deleted' does not exist",
    }.items():
        monkeypatch.setenv("DOCKER_CONTEXT", context)
        assert expected in get_engine_status(tmp_path)


@pytest.mark.parametrize(
    ("attribute", "value", "expected"),
    [
        ("component", "Podman Engine", "the engine is Podman"),
        ("info", {"SecurityOptions": ["name=rootless"]}, "rootless Docker needs cgroup v2"),
        ("sockets_reachable", False, "cannot connect to its seat's socket"),
    ],
)
def test_an_unusable_engine_is_named_at_start_up(tmp_path, engine, attribute, value, expected):
    setattr(engine, attribute, value)
    status = get_engine_status(tmp_path)
    assert "taking no sealed matches" in status
    assert expected in status


def test_an_unreachable_seat_socket_is_no_forfeit(tmp_path, engine):
    with Contest(tmp_path, RULES) as contest, Worker(tmp_path, docker=True) as worker:
        wait_for_log(worker, "Docker answers")
        engine.sockets_reachable = False
        seal_script(contest)
        wait_for(lambda: contest.results() or "seat's socket" in worker.log.read_text())
        engine.sockets_reachable = True
        assert wait_for_endings(contest) == ["completed"] * 2


def test_a_bot_cannot_claim_that_its_seat_was_unreachable(tmp_path, engine):
    with Contest(tmp_path, RULES) as contest, Worker(tmp_path, docker=True):
        seal_script(contest, "exit 194")
        assert wait_for_endings(contest) == ["learner_forfeit"]


def test_an_oom_event_after_the_exit_names_the_memory_limit(tmp_path, engine):
    engine.oom_after_die = True
    with Contest(tmp_path, RULES) as contest, Worker(tmp_path, docker=True):
        seal_script(contest, "kill -KILL $$")
        assert wait_for_endings(contest) == ["learner_forfeit"]
        (forfeit,) = contest.results()[0]["forfeits"]
        assert "ran out of its 512 MiB" in forfeit["message"]


def test_the_containerd_store_loads_an_image_once_across_restarts(tmp_path, engine):
    engine.containerd_store = True
    with Contest(tmp_path, RULES) as contest:
        for team in ("red", "blue"):
            with Worker(tmp_path, docker=True):
                seal_script(contest, team=team)
                endings = wait_for_endings(contest)
    assert (endings, engine.load_count) == (["completed"] * 4, 1)


@pytest.mark.parametrize(
    "report",
    [
        {"errorDetail": {"message": "write /var/lib/docker/x: no space left on device: unknown"}},
        {"stream": "Error unpacking image x: write /x: no space left on device: unknown\n"},
    ],
    ids=["error", "progress"],
)
def test_a_full_engine_disk_is_not_the_images_fault(tmp_path, engine, report):
    engine.load_failures = [report] * 2
    with Contest(tmp_path, RULES) as contest, Worker(tmp_path, docker=True) as worker:
        seal_script(contest)
        assert wait_for_endings(contest) == ["completed"] * 2
        assert "no space left on device" in worker.log.read_text()


def test_a_worker_gives_up_an_image_for_another_architecture_at_once(tmp_path, engine):
    with Contest(tmp_path, RULES) as contest, Worker(tmp_path, docker=True) as worker:
        flags = ["--architecture", FOREIGN_ARCHITECTURE]
        seal_script(contest, PLAY, *flags, architecture=FOREIGN_ARCHITECTURE)
        assert wait_for_endings(contest) == ["interrupted"]
        assert FOREIGN_ARCHITECTURE in contest.results()[0]["interruption"]
        assert "attempt 2" not in worker.log.read_text()


def execute_sqlite(directory, statement):
    path = directory / "arena-data/arena.db"
    with contextlib.closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


@opens_sqlite
@pytest.mark.parametrize("task", ["not base64!", "AAAA"])
def test_a_job_that_cannot_be_decoded_ends_at_once_and_blocks_no_other(tmp_path, engine, task):
    with Contest(tmp_path, RULES) as contest:
        execute_sqlite(
            tmp_path,
            "INSERT INTO jobs (id, batch, name, kind, task, due) "
            f"VALUES ('damaged', 'other', 'damaged', 'sealed', '{task}', -1)",
        )
        seal_script(contest)
        with Worker(tmp_path, "--slots 1", docker=True):
            assert wait_for_endings(contest) == ["completed"] * 2
    query = "SELECT ended, attempt - excused FROM jobs WHERE id = 'damaged'"
    assert execute_sqlite(tmp_path, query) == [(1, 1)]


class GatedBot:
    """Its first run waits until `release`, and then exits without a move. Later runs play."""

    def __init__(self, directory):
        self.started, self.released = directory / "started", directory / "released"
        self.script = (
            f"[ -e {self.released} ] && {PLAY}; touch {self.started}; "
            f"for i in $(seq 1200); do [ -e {self.released} ] && exit; sleep 0.05; done"
        )

    def release(self):
        self.released.touch()


def queue_last_attempt(contest, bot, url):
    """Queues the bot's qualifier with one attempt left."""
    seal_script(contest, bot.script)
    wait_for(lambda: execute_sql(url, "SELECT id FROM jobs"))
    execute_sql(url, f"UPDATE jobs SET attempt = {MAX_ATTEMPTS - 1}")


def test_a_stall_of_the_worker_uses_no_attempt(tmp_path, engine, postgres):
    url, bot = postgres.create_database(), GatedBot(tmp_path)
    with Contest(tmp_path, RULES, flags=f"--database {url}") as contest:
        queue_last_attempt(contest, bot, url)
        with Worker(tmp_path, docker=True, database_url=url) as worker:
            wait_for(bot.started.exists)
            worker.process.send_signal(signal.SIGSTOP)
            bot.release()
            time.sleep(1)
            worker.process.send_signal(signal.SIGCONT)
            assert wait_for_endings(contest) == ["completed"] * 2
            assert "the worker had stalled" in worker.log.read_text()


def test_a_lease_lost_during_a_database_outage_uses_no_attempt(tmp_path, engine, postgres):
    url, bot = postgres.create_database(), GatedBot(tmp_path)
    name = url.rpartition("/")[2]
    execute_sql(postgres.admin_url, f"CREATE USER {name} IN ROLE arena")
    worker_url = postgres.get_url(name, user=name)
    with Contest(tmp_path, RULES, flags=f"--database {url}") as contest:
        queue_last_attempt(contest, bot, url)
        with Worker(tmp_path, "--lease 1s --slots 1", True, worker_url) as worker:
            wait_for(bot.started.exists)
            with psycopg.connect(postgres.admin_url, autocommit=True) as admin:
                admin.execute(f"ALTER USER {name} CONNECTION LIMIT 0")
                terminate = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
                admin.execute(f"{terminate} WHERE usename = '{name}'")
                wait_for_log(worker, "cannot renew the leases")
                # Another worker takes the job, and hands it back when it is shut down.
                execute_sql(url, "UPDATE jobs SET attempt = attempt + 1, excused = excused + 1")
                admin.execute(f"ALTER USER {name} CONNECTION LIMIT -1")
            wait_for_log(worker, "dropped")
            bot.release()
            assert wait_for_endings(contest) == ["completed"] * 2
