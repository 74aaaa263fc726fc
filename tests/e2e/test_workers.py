"""Sweeps on the queue."""

import csv
import signal

import pytest
from harness import Worker, arena, database_flag, output_of, refusal, start, wait_for

GRID = """
rounds = [100, 3000]
lanes = 8
learners = ["exp3ix", "hedge", { spec = "exp3", gamma = [0.01, 0.1] }]
adversaries = ["bernoulli", "best-response", "table:file=losses.csv"]
[[games]]
space = "arms:n=2"
"""

LONG = """
rounds = [2e5]
lanes = 32
learners = ["exp3ix", "exp3", "uniform"]
adversaries = ["bernoulli"]
[[games]]
space = "arms:n=10"
"""


def sweep(folder, text, out, queued=True):
    (folder / "sweep.toml").write_text(text)
    database = database_flag(folder) or f"--database {folder}/arena-data"
    return f"sweep {folder}/sweep.toml --out {folder}/{out} {database if queued else ''}"


def tables(out):
    return {path.name: path.read_text() for path in out.glob("*.csv")}


def test_workers_give_the_files_that_the_sweep_alone_does(tmp_path):
    (tmp_path / "losses.csv").write_text("left,right\n" + "0,1\n1,0.5\n0.25,1\n" * 1000)
    alone = arena(sweep(tmp_path, GRID, "alone", queued=False))
    with Worker(tmp_path), Worker(tmp_path):
        assert arena(sweep(tmp_path, GRID, "queued")) == alone
    assert tables(tmp_path / "queued") == tables(tmp_path / "alone")
    with (tmp_path / "queued/results.csv").open() as file:
        assert sum("table" in row["adversary"] for row in csv.DictReader(file)) == 6


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP, signal.SIGTERM])
def test_another_worker_finishes_what_one_had_begun(tmp_path, blow):
    alone = arena(sweep(tmp_path, LONG, "alone", queued=False))
    # SIGTERM hands the job back, so that a lease of an hour keeps nobody waiting.
    lease = "1h" if blow == signal.SIGTERM else "1s"
    with Worker(tmp_path, f"--slots 1 --lease {lease} --log-level debug") as first:
        queued = start(sweep(tmp_path, LONG, "queued"))
        wait_for(lambda: "attempt 1" in first.log.read_text())
        first.process.send_signal(blow)
        with Worker(tmp_path, "--log-level debug") as second:
            assert output_of(queued) == alone
            assert "attempt 2" in second.log.read_text()
        first.process.send_signal(signal.SIGCONT)
        if blow == signal.SIGSTOP:
            wait_for(lambda: "dropped" in first.log.read_text())


def test_a_sweep_that_was_killed_collects_what_the_workers_played_meanwhile(tmp_path):
    with Worker(tmp_path, "--slots 1 --log-level debug") as worker:
        killed = start(sweep(tmp_path, LONG, "out"))
        wait_for(lambda: "attempt 1" in worker.log.read_text())
        killed.kill()
        killed.communicate()
        assert "exp3ix" in arena(sweep(tmp_path, LONG, "out"))
        assert worker.log.read_text().count("attempt") == 3


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--database mysql://me:secret@db/x", "postgresql://USER@HOST"),
        ("--database 'postgresql://me:sec ret@db/x'", "postgresql://USER@HOST"),
        ("--database postgresql://me:secret@db/x?colour=red", "postgresql://USER@HOST"),
        ("--database 'host=db password=secret'", "postgresql://USER@HOST"),
        ("--lease 10ms", "at least 1s"),
        ("--slots many", "--slots"),
    ],
)
def test_a_wrong_flag_is_named_and_no_password_is_shown(flags, words):
    message = refusal(f"worker {flags}")
    assert words in message
    assert "sec" not in message


def test_a_folder_for_seats_that_others_can_change_is_refused(tmp_path):
    tmp_path.chmod(0o777)
    assert "other users" in refusal(f"worker --database {tmp_path}/data --seats {tmp_path}")
