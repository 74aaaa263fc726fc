"""Times workers in containers, their queue on PostgreSQL, and the start of a sealed match."""

import os
import re
import statistics
import tempfile
import time
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import images
import psycopg
from competition import GAME, Contest
from database import Postgres
from harness import Worker, arena, start, wait_for
from images import docker

REPEATS = 3


def grid(folder, cells, rounds, lanes):
    """A sweep of equally heavy cells, in a new folder."""
    folder = Path(tempfile.mkdtemp(dir=folder))
    rates = [(i + 1) / (cells + 1) for i in range(cells)]
    (folder / "grid.toml").write_text(
        f'rounds = [{rounds}]\nlanes = {lanes}\nlearners = [{{ spec = "exp3", gamma = {rates} }}]\n'
        'adversaries = ["bernoulli"]\n[[games]]\nspace = "arms:n=10"\n'
    )
    return f"sweep {folder}/grid.toml --out {folder}/out"


@contextmanager
def workers(image, url, cores):
    """One for each of the cores, and held to it."""
    run = ["run", "--detach", "--network=host", "--no-healthcheck"]
    ids = [docker(*run, f"--cpuset-cpus={c}", image, "worker", "--database", url) for c in cores]
    try:
        yield
    finally:
        docker("rm", "--force", "--volumes", *ids)


def scaling(folder, image, url):
    def seconds(cores):
        with workers(image, url, cores):
            arena(f"{grid(folder, 2, 10, 1)} --database {url}")
            begun = time.monotonic()
            arena(f"{grid(folder, 24, 80_000, 64)} --database {url}")
            return time.monotonic() - begun

    cores = sorted(os.sched_getaffinity(0))[:2]
    samples = [(seconds(cores[:1]), seconds(cores)) for _ in range(REPEATS)]
    one, two = map(statistics.median, zip(*samples, strict=True))
    print(f"24 heavy cells: one worker {one:.2f} s, two {two:.2f} s, {one / two:.2f}× as fast")


def processor_seconds(container):
    """Of the container's first process and its children, living or reaped."""
    stats = docker("exec", container, "sh", "-c", "cat /proc/[0-9]*/stat; true").splitlines()
    ticks = sum(int(n) for line in stats for n in line.rpartition(")")[2].split()[11:15])
    return ticks / os.sysconf("SC_CLK_TCK")


def ceiling(folder, image, database, cells=20_000):
    """The queue is filled first, with matches of one round."""
    with psycopg.connect(database.url, autocommit=True) as connection:

        def count(ended):
            query = "SELECT COUNT(*) FROM jobs WHERE ended = %s"
            return connection.execute(query, [ended]).fetchone()[0]

        sweep = start(f"{grid(folder, cells, 1, 1)} --database {database.url}")
        wait_for(lambda: count(0) == cells)
        sweep.kill()
        sweep.communicate()
        with workers(image, database.url, 2 * sorted(os.sched_getaffinity(0))[:2]):
            used, done, begun = processor_seconds(database.id), count(1), time.monotonic()
            while count(0) > 0:
                time.sleep(0.25)
            seconds, used = time.monotonic() - begun, processor_seconds(database.id) - used
    done = cells - done
    print(
        f"The queue, with four workers: {done / seconds:,.0f} matches/s, "
        f"each {1000 * used / done:.2f} ms of the database's processor"
    )


def sealed_start(folder, language):
    """From a worker's taking a qualifier to the end of its 20 rounds, with the image loaded."""
    folder = Path(tempfile.mkdtemp(dir=folder))
    image = images.BotImages(language, folder)("learner")
    phase = '[[phases]]\nkind = "practice"\nsealed = true\nopens = 2100-01-01T00:00:00Z\n'
    with (
        Contest(folder, GAME + phase) as contest,
        Worker(folder, "--log-level debug", docker=True) as worker,
    ):
        for played in range(5):
            contest.seal("red", image)
            wait_for(lambda played=played: len(contest.results()) > played)

    def times(words):
        stamps = re.findall(rf"^(\S+)Z .*: {words}", worker.log.read_text(), re.MULTILINE)
        return map(datetime.fromisoformat, stamps)

    spans = zip(times("attempt 1$"), times("completed after 20"), strict=True)
    seconds = [(end - begin).total_seconds() for begin, end in spans]
    print(
        f"A sealed {language} bot plays its 20th round after {statistics.median(seconds):.2f} s "
        f"(at most {max(seconds):.2f} s of {len(seconds)})"
    )


def main():
    image = images.arena()
    with tempfile.TemporaryDirectory() as folder:
        with Postgres(images.postgres()) as database:
            scaling(folder, image, database.url)
            ceiling(folder, image, database)
        for language in ("python", "cpp"):
            sealed_start(folder, language)


if __name__ == "__main__":
    main()
