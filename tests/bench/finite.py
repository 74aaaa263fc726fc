"""Times the finite spaces, their bots and the file readers, each beside its floor, worst first.

A floor counts what the mathematics needs (finite_floors.py), in steps that are timed in the same
run. Times are processor time; through gRPC and the site, that of the server too.
"""

import argparse
import hashlib
import json
import os
import re
import socket
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from statistics import median
from subprocess import PIPE
from tempfile import TemporaryDirectory
from typing import Any

import bandit_arena as ba
import finite_floors as floors
import numpy as np
from programs import ARENA

ROUNDS = "1e6"  # What the bots are tuned to. They play only as long as it takes to time them.
SPACES = {
    "arms": ["n=10", "n=1000", "n=100000"],
    "subsets": ["n=10,k=3", "n=140,k=2", "n=140,k=138", "n=1000,k=500", "n=100000,k=100"],
    "points": ["file=10x3.csv", "file=5000x50.csv", "file=1000000x5.csv"],
    "grid": ["rows=4,cols=4", "rows=22,cols=22", "rows=71,cols=71", "rows=224,cols=224"],
    "paths": [
        "file=51.csv,from=0,to=2600",
        "file=159.csv,from=0,to=25280",
        "file=51.csv,from=0,to=2600,routes=forward",
    ],
}
CONTINUOUS = {"ball", "box", "simplex", "polytope"}
# By default the first only explores on a large space, and the second resamples for minutes.
SETTINGS = {"mcmahan-blum": ":gamma=0.01", "fpl-gr": f":draws={floors.RESAMPLES}"}
ONE_ROUND = "match --learner fixed --rounds 1 --adversary"
QUICK = 0.05  # Seconds, for a refusal.
READERS = {"table", "prices", "relatives"}


@dataclass
class Case:
    name: str
    seconds: float
    floor: float

    def __post_init__(self) -> None:
        assert min(self.seconds, self.floor) > 0, f"{self.name} was lost in the noise"


def catalogue(kind: str) -> dict[str, str]:
    """Each row of `arena list`, with the games that it plays."""
    text = subprocess.check_output([ARENA, "list", kind], text=True)
    return dict(re.findall(r"^([a-z0-9-]+): .*(?:\n +plays +(.*))?", text, re.MULTILINE))


def finite_bots(kind: str) -> dict[str, str]:
    """The bots of linear games on finite spaces, with the feedback that each needs."""
    return {
        name: "semi-bandit" if "semi" in plays else "full" if "full" in plays else "bandit"
        for name, plays in catalogue(kind).items()
        if re.search("linear costs|every game", plays)
        and not plays.startswith("ball")
        and name not in READERS
    }


def probe(space: str, *bots: str) -> list[dict[str, Any]]:
    output = subprocess.check_output([ARENA.with_name("finite_probe"), space, ROUNDS, *bots])
    return [json.loads(line) for line in output.splitlines()]


def game_cases(spec: str) -> Iterator[Case]:
    bots = [("learner", *bot) for bot in finite_bots("learners").items()]
    bots += [("adversary", *bot) for bot in finite_bots("adversaries").items()]
    words = [w for seat, bot, told in bots for w in (seat, told, bot + SETTINGS.get(bot, ""))]
    timed_steps, facts, *timed = probe(spec, *words)
    steps, space = floors.Steps(**timed_steps), floors.Space(spec.split(":")[0], **facts)
    for job in floors.oracle, floors.draw, floors.check:
        yield Case(f"{job.__name__} of {spec}", facts[job.__name__], job(steps, space))
    timings = {bot: figures for (_, bot, _), figures in zip(bots, timed, strict=True)}
    for seat, bot, _ in bots:
        figures = timings[bot]
        if "refused" in figures:
            if figures.get("start", 0) > QUICK:
                yield Case(f"refusal of {bot} on {spec}", figures["start"], QUICK)
            continue
        floor = (floors.LEARNERS if seat == "learner" else floors.ADVERSARIES)[bot](steps, space)
        if seat == "learner" and bot != "fixed":
            floor += timings["fixed"]["round"]
        yield Case(f"round of {bot} on {spec}", figures["round"], floor)
        if bot in floors.STARTS and figures["start"] > 0.005:
            start = floors.STARTS[bot](steps, space)
            yield Case(f"start of {bot} on {spec}", figures["start"], start)


def bots() -> Iterator[Case]:
    for space in sorted(catalogue("spaces").keys() - CONTINUOUS):
        for size in SPACES[space]:
            yield from game_cases(f"{space}:{size}")


def busy(*command: str | Path) -> float:
    """The processor time of a command, which must succeed."""
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    assert child.stderr
    errors = child.stderr.read()
    _, child.returncode, usage = os.wait4(child.pid, 0)
    assert child.returncode == 0, errors
    return usage.ru_utime + usage.ru_stime


@cache
def any_start() -> float:
    return min(busy(ARENA, "list", "costs") for _ in range(9))


def arena(command: str) -> float:
    """Without what any command takes to start."""
    return busy(ARENA, *command.split()) - any_start()


def doubling() -> Iterator[Case]:
    for bot, space in [
        ("mcmahan-blum", "subsets:n=500,k=250"),
        ("awerbuch-kleinberg", "grid:rows=22,cols=22"),
        ("geometric-hedge", "points:file=5000x20.csv"),
    ]:
        match = f"match --adversary coin-flips --space {space} --rounds 130 --learner {bot}"
        yield Case(f"doubling of {bot} on {space}", arena(f"{match}:doubling=yes"), arena(match))


def write_rows(name: str, rows: Iterable[str], head: str = "") -> None:
    Path(name).write_text(head + "\n".join(rows) + "\n")


def random_rows(rows: int, columns: int, low: float = 0) -> list[str]:
    """Many rows are a thousand over again, which is quicker to write and no quicker to read."""
    numbers = low + np.random.default_rng(1).random((rows if rows <= 5000 else 1000, columns))
    return [",".join(f"{x:.4f}" for x in row) for row in numbers] * (rows // len(numbers))


def streets(side: int) -> list[tuple[int, int, int]]:
    """A square of two-way streets."""
    ends = [(v, v + 1) for v in range(side * side) if (v + 1) % side]
    ends += [(v, v + side) for v in range(side * (side - 1))]
    return [(u, v, 1 + (7 * u + v) % 9) for a, b in ends for u, v in [(a, b), (b, a)]]


def write_games() -> None:
    for rows, columns in [(10, 3), (5000, 20), (5000, 50), (1_000_000, 5)]:
        write_rows(f"{rows}x{columns}.csv", random_rows(rows, columns))
    for side in 51, 159:
        write_rows(f"{side}.csv", (f"{u},{v},{t}" for u, v, t in streets(side)), "from,to,time\n")


def readers() -> Iterator[Case]:
    """A floor parses each cell, and passes once over each byte and each link's two nodes."""
    steps = floors.Steps(**probe("arms:n=100000")[0])

    def case(name: str, file: str, cells: int, command: str, hops: int = 0) -> Case:
        floor = cells * steps.parse + Path(file).stat().st_size * steps.sum + hops * steps.hop
        return Case(f"reading {name}", median(arena(command.format(file)) for _ in range(3)), floor)

    play = f"{ONE_ROUND} "
    plain = random_rows(1_000_000, 5, low=1)
    write_rows("commas.csv", (row.replace(",", ";").replace(".", ",") for row in plain))
    write_rows("wide.csv", random_rows(10, 100_000))
    days = np.datetime64("1900-01-01") + np.arange(len(plain)) // 10
    dated = map(",".join, zip(days.astype(str).tolist(), plain, strict=True))
    write_rows("dated.csv", dated, "date,a,b,c,d,e\n")
    yield case("a table of 1,000,000 × 5", "1000000x5.csv", 5_000_000, play + "table:file={}")
    yield case("that with decimal commas", "commas.csv", 5_000_000, play + "table:file={}")
    yield case("a table of 10 × 100,000", "wide.csv", 1_000_000, play + "table:file={}")
    for market in sorted(READERS - {"table"}):
        yield case(f"1,000,000 dated {market}", "dated.csv", 6_000_000, play + market + ":file={}")

    play += "constant --space "
    yield case("1,000,000 points", "1000000x5.csv", 5_000_000, play + "points:file={}")
    links = streets(159)
    write_rows("net.gr", (f"a {u} {v} {t}" for u, v, t in links), f"p sp 25281 {len(links)}\n")
    write_rows("net.tntp", (f"\t{u}\t{v}\t900\t1\t{t}\t0.15\t4\t;" for u, v, t in links), "~\n")
    for file in "159.csv", "net.gr", "net.tntp":
        # A link's ends are looked up, grouped, and searched from the source and from the target.
        command = play + "paths:file={},from=0,to=25280"
        yield case(f"100,488 links in {file}", file, 3 * len(links), command, 8 * len(links))


def small_readers() -> Iterator[Case]:
    """These files are short, so each is set beside the same command on a tenth of it."""

    def roster(teams: int) -> float:
        write_rows("roster.csv", (f"team {i}" for i in range(teams)), "team\n")
        rules = ARENA.parents[1] / "docker" / "competition" / "competition.toml"
        Path("competition.toml").write_text(rules.read_text())
        return arena("competition check competition.toml")

    def sweep(learners: int) -> float:
        gammas = [(i + 1) / learners for i in range(learners)]
        grid = 'adversaries = ["constant"]\nrounds = [1]\nlanes = 1\n'
        Path("sweep.toml").write_text(f'{grid}learners = [{{spec = "exp3", gamma = {gammas}}}]\n')
        return arena(f"sweep sweep.toml --out sweep{learners}")

    def polytope(rows: int) -> float:
        normals = np.random.default_rng(1).normal(size=(rows, 10))
        np.savetxt("polytope.csv", np.c_[normals, np.ones(rows)], "%.4f", ",")
        return arena(f"{ONE_ROUND} constant --space polytope:file=polytope.csv")

    for job, size in (roster, 100_000), (sweep, 2000), (polytope, 5000):
        yield Case(
            f"a {job.__name__} of {size:,}, beside 10 tenths", job(size), 10 * job(size // 10)
        )


@dataclass
class Host:
    """A server with its site."""

    address: str
    site: str
    pid: int

    def busy(self) -> float:
        user, system = Path(f"/proc/{self.pid}/stat").read_text().split()[13:15]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def cost(self, client: Callable[[], float]) -> float:
        """The time that `client` reports, and the server's meanwhile."""
        before = self.busy()
        return client() + self.busy() - before

    def page(self, path: str, times: int) -> float:
        """Asks for it until it has been ready that often. The browser's time is not counted."""
        before, ready = self.busy(), 0
        while ready < times:
            with urllib.request.urlopen(f"{self.site}/api/{path}") as reply:
                reply.read()
            if reply.status == 202:
                time.sleep(0.05)
            else:
                ready += 1
        return (self.busy() - before) / times


def loopback(size: int) -> float:
    """The seconds to send that many bytes over TCP, and to get one back."""
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.create_connection(listener.getsockname()) as near,
        listener.accept()[0] as far,
        ThreadPoolExecutor(1) as pool,
    ):
        near.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        message, buffer, trips = bytes(size), bytearray(size), 50

        def answer() -> None:
            for _ in range(trips):
                far.recv_into(buffer, size, socket.MSG_WAITALL)
                far.sendall(b".")

        pool.submit(answer)
        start = time.process_time()
        for _ in range(trips):
            near.sendall(message)
            near.recv(1)
        return (time.process_time() - start) / trips


class Leader(ba.Learner):
    def start(self, game: ba.Game, rng: np.random.Generator) -> None:
        self.totals = np.zeros(game.cost_width)

    def act(self) -> int:
        return int(self.totals.argmin())

    def observe(self, feedback: ba.Feedback) -> None:
        self.totals += np.asarray(feedback.cost)


def python_leader(address: str, space: str, rounds: int) -> float:
    start = time.process_time()
    ba.play(
        Leader,
        against="coin-flips",
        server=address,
        space=space,
        feedback="full",
        rounds=rounds,
        progress=False,
    )
    return time.process_time() - start


def played(command: str) -> dict[str, Any]:
    output = subprocess.check_output([ARENA, *command.split(), "--json"], stderr=subprocess.DEVNULL)
    return dict(json.loads(output))


def transcripts(host: Host) -> Iterator[Case]:
    """A replay does the referee's work again, and hashes and unpacks the costs."""
    steps = floors.Steps(**probe("arms:n=100000")[0])
    empty_page = host.page("running", 1000)
    for space, against, width, rounds in [
        ("arms:n=10", "bernoulli", 10, 20_000),
        ("arms:n=100000", "bernoulli", 100_000, 40),
        ("grid:rows=71,cols=71", "congestion", 9940, 400),
    ]:
        game = (
            f"--learner uniform --space {space} --rounds {rounds} --lanes {1 + 19 * (width == 10)}"
        )
        result = played(f"play --server {host.address} {game} --against {against} --record")
        numbers = rounds * len(result["lanes"]) * width
        export = f"export {result['id']} --server {host.address} --out"
        arena(f"{export} match.transcript")
        start = time.process_time()
        hashlib.blake2b(bytes(8 * numbers))
        floor = time.process_time() - start + arena(f"match {game} --adversary constant")
        verify = arena("verify match.transcript")
        yield Case(f"verify of {space}", verify, floor)
        yield Case(f"CSV of {space}", arena(f"{export} match.csv"), verify + numbers * steps.print)
        page = host.page(f"matches/{result['id']}", 500)
        yield Case(f"site's page of {space}, beside an empty one", page, empty_page)
        if against == "congestion":
            counted = host.page(f"links/{result['id']}", 1)
            yield Case(f"site's map of {space}, beside verify", counted, verify)


def interfaces() -> Iterator[Case]:
    """A floor is the same match in process, and each round's costs over bare TCP."""
    serve = "serve --listen 127.0.0.1:0 --web 127.0.0.1:0 --data data --until-eof"
    with subprocess.Popen(
        [ARENA, *serve.split()], stdin=PIPE, stdout=PIPE, stderr=PIPE, text=True
    ) as server:
        assert server.stdout
        assert server.stderr
        address = server.stdout.readline().split()[-1]
        site = next(url[0] for line in server.stderr if (url := re.search("http://[^/]+", line)))
        host = Host(address, site, server.pid)
        for space, width, rounds in [
            ("arms:n=1000", 1000, 4000),
            ("arms:n=100000", 100_000, 200),
            ("paths:file=51.csv,from=0,to=2600", 10_200, 500),
        ]:
            game = f"--learner ftl --feedback full --space {space} --rounds {rounds}"
            floor = arena(f"match {game} --adversary coin-flips") + rounds * loopback(8 * width)
            remote = partial(arena, f"play --server {address} {game} --against coin-flips")
            yield Case(f"gRPC, ftl on {space}", host.cost(remote), floor)
            if space.startswith("arms"):
                python = host.cost(partial(python_leader, address, space, rounds))
                yield Case(f"Python, ftl on {space}", python, floor)
        yield from transcripts(host)


def main() -> None:
    parts: dict[str, Callable[[], Iterator[Case]]] = {
        job.__name__: job for job in (bots, doubling, readers, small_readers, interfaces)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--space", help="time the bots on this space alone, as in arms:n=1000")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        write_games()
        if arguments.space:
            cases = list(game_cases(arguments.space))
        else:
            cases = [case for name in arguments.only for case in parts[name]()]
    print(f"{'ratio':>7} {'µs':>12} {'floor, µs':>12}")
    for case in sorted(cases, key=lambda case: case.floor / case.seconds):
        ratio = case.seconds / case.floor
        print(f"{ratio:7.1f} {case.seconds * 1e6:12,.3f} {case.floor * 1e6:12,.3f}  {case.name}")
    print(f"{sum(case.seconds > 3 * case.floor for case in cases)} of {len(cases)} are over 3×")


if __name__ == "__main__":
    main()
