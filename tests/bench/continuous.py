"""Times every bot and cost family on the continuous spaces, against what its mathematics needs.

Times are processor seconds. A start is a match of one round, less the program's own start. Any
other case is a match less its start, so it covers the rounds and the closing. A floor is the sum of
the operations that continuous_floors.py counts, and of as many rounds on one coordinate between
bots that do nothing.
"""

import argparse
import math
import os
import re
import resource
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # NumPy reads it once, as it loads.

import bandit_arena as ba
import continuous_floors as floors
import numpy as np
from continuous_floors import Body, Prices
from numpy.typing import NDArray
from programs import ARENA, rate, serving

SPACES = ("ball", "box", "simplex", "polytope")
MARKETS = ("prices", "relatives")
LEAST_FLOOR = 0.02  # Seconds. A match is made this large, to stand clear of the noise in its start.
SHORT_ROUNDS = 100
TABLE_ROUNDS = 2000
TIMEOUT_SECONDS = 20


@dataclass(frozen=True)
class Case:
    body: Body
    learner: str = "fixed"
    adversary: str = "coin-flips"
    family: str = "linear"
    feedback: str = "bandit"
    rounds: int = 1
    lanes: int = 1

    def __str__(self) -> str:
        costs = "" if self.family == "linear" else f" ({self.family})"
        size = "start" if self.rounds == 1 else f"{self.rounds:,} × {self.lanes}"
        return f"{self.learner} v {self.adversary}{costs}, {self.body.name} {self.body.d}, {size}"

    @property
    def varied(self) -> bool:
        return self.adversary in ("random-convex", *MARKETS)

    def round_floor(self) -> float:
        return (
            floors.learner_floor(self.learner, self.body)[1]
            + floors.adversary_floor(self.adversary, self.family, self.body)
            + floors.cost_floor(self.family, self.body, varied=self.varied)
        )

    def start_floor(self) -> float:
        return self.body.start() + floors.learner_floor(self.learner, self.body)[0]

    def closing_floor(self) -> float:
        solved = 1 if self.adversary in MARKETS else self.lanes  # Their lanes are all the same.
        return solved * floors.closing_floor(
            self.family, self.body, self.rounds, varied=self.varied
        )

    def space(self, folder: Path) -> str:
        setting = {"polytope": f"file={folder}/rows", "simplex": "n="}.get(self.body.name, "d=")
        return f"{self.body.name}:{setting}{self.body.d}"

    def game(self, folder: Path) -> str:
        costs = "" if self.adversary in MARKETS else f"--costs {self.family}"
        return (
            f"--space {self.space(folder)} {costs} --feedback {self.feedback} "
            f"--rounds {self.rounds} --lanes {self.lanes} --seed 1"
        )


def catalogue(kind: str) -> dict[str, tuple[str, bool]]:
    """Each row of `arena list`, with the games that it plays and whether it reads a file."""
    text = subprocess.check_output([ARENA, "list", kind], text=True)
    rows = {}
    for name, facts in re.findall(r"^([a-z][\w-]*): .*\n((?:  .*\n)*)", text, re.MULTILINE):
        plays = re.search(r"  plays +(.*)", facts)
        rows[name] = (plays[1] if plays else "", "  file=" in facts)
    return rows


def plays_on(plays: str, space: str) -> bool:
    spaces = plays.split(";")[0]
    return space in spaces or not re.search("arms|routes|ball", spaces)


def pairings(body: Body) -> Iterator[Case]:
    """A bot that has no floor stops the benchmark, so none can be forgotten."""
    for name, (plays, _) in catalogue("learners").items():
        if plays_on(plays, body.name):
            yield Case(body, name, feedback="full" if "full feedback" in plays else "bandit")
    families = [name for name in catalogue("costs") if name != "linear"]
    for name, (plays, _) in catalogue("adversaries").items():
        if not plays_on(plays, body.name) or name == Case.adversary:
            continue
        if "log-wealth" in plays and body.name != "simplex":
            continue
        own = [family for family in ["linear", *families] if f"{family} costs" in plays]
        for family in own or families:
            yield Case(body, adversary=name, family=family)


def write_files(folder: Path) -> None:
    rng = np.random.default_rng(1)
    for d in floors.DIMENSIONS:
        normals = rng.standard_normal((floors.ROWS_PER_DIMENSION * d, d))
        normals -= normals.mean(axis=0)  # They add up to 0, so the polytope is bounded.
        offsets = np.linalg.norm(normals, axis=1) * rng.uniform(1, 1.5, len(normals))
        relatives = rng.lognormal(0, 0.02, (TABLE_ROUNDS + 1, d))
        tables = {
            "rows": np.column_stack([normals, offsets]),
            "table": rng.random((TABLE_ROUNDS, d)) / d,
            "relatives": relatives,
            "prices": relatives.cumprod(axis=0),
        }
        for name, table in tables.items():
            np.savetxt(folder / f"{name}{d}", table, fmt="%.6g", delimiter=",")


class Bench:
    def __init__(self, program: Path, folder: Path) -> None:
        self.program, self.folder = program, folder
        self.readers = {name for name, (_, reads) in catalogue("adversaries").items() if reads}
        idle = "--learner fixed --adversary constant --space ball:d=1 --rounds"
        self.start, one_lane, many_lanes = (
            min(self.seconds(f"{idle} {size}") for _ in range(3))
            for size in ("1", "1e6", "1e4 --lanes 100")
        )
        self.lane = (many_lanes - self.start) / 1e6
        self.round = (one_lane - self.start) / 1e6 - self.lane
        self.starts: dict[Case, float] = {}

    def seconds(self, flags: str) -> float:
        """The timeout, for a match that outlasts it."""
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        command = [str(self.program), "match", *flags.split()]
        with suppress(subprocess.TimeoutExpired):
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL, timeout=TIMEOUT_SECONDS)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    def sized(self, case: Case) -> Iterator[Case]:
        """Its start if that is long, a long match, and a short one where closing takes a solver."""
        least = max(LEAST_FLOOR, case.start_floor() / 2)

        def on_lanes(rounds: int) -> Case:
            one = replace(case, rounds=rounds)
            each = self.floor(replace(one, lanes=2)) - self.floor(one)
            return replace(one, lanes=math.ceil(least / each))

        if case.start_floor() > LEAST_FLOOR and case.adversary == Case.adversary:
            yield case
        if case.adversary in self.readers:
            yield on_lanes(TABLE_ROUNDS)
            return
        rounds = 2 * SHORT_ROUNDS
        while self.floor(replace(case, rounds=rounds)) < least:
            rounds += rounds // 2
        yield replace(case, rounds=rounds)
        if case.family != "linear" and case.body.d < max(floors.DIMENSIONS):
            yield on_lanes(SHORT_ROUNDS)

    def floor(self, case: Case) -> float:
        if case.rounds == 1:
            return case.start_floor() + case.closing_floor()
        each = self.round + case.lanes * (self.lane + case.round_floor())
        first = replace(case, rounds=1, lanes=1)
        return (case.rounds - 1) * each + case.closing_floor() - first.closing_floor()

    def whole(self, case: Case) -> float:
        adversary = case.adversary
        if adversary in self.readers:
            adversary += f":file={self.folder}/{adversary}{case.body.d}"
        flags = f"--learner {case.learner} --adversary {adversary} {case.game(self.folder)}"
        return self.seconds(flags)

    def measure(self, case: Case) -> float:
        first = replace(case, rounds=1, lanes=1)
        if first not in self.starts:
            self.starts[first] = self.whole(first)
        if case == first:
            return self.starts[first] - self.start
        return self.whole(case) - self.starts[first]


class RandomCorner(ba.BatchLearner):
    def act(self) -> NDArray[np.float64]:
        return np.sign(self.rng.random((self.game.lanes, self.game.dimension)) - 0.5)


def over_the_network(prices: Prices, folder: Path) -> None:
    box = Body("box", 100, prices)
    cases = [
        Case(box, "scrible", rounds=300, lanes=64),
        Case(box, "ogd", "random-convex", "logistic", "full", rounds=300, lanes=16),
        Case(box, "ogd", "fleeing", "quadratic", "full", rounds=300, lanes=4),
    ]
    print("\nLane-rounds a second, by the wall clock. Python plays a random corner.")
    print(f"{'in process':>12} {'gRPC':>12} {'Python':>12}")
    with serving() as server:
        for case in cases:
            game = f"--learner {case.learner} {case.game(folder)}"
            here = rate(f"match {game} --adversary {case.adversary}")
            remote = rate(f"play {game} --server {server.address} --against {case.adversary}")
            result = ba.play(
                RandomCorner,
                against=case.adversary,
                server=server.address,
                progress=False,
                space=case.space(folder),
                costs=case.family,
                feedback=case.feedback,
                rounds=case.rounds,
                lanes=case.lanes,
            )
            python = case.rounds * case.lanes / result.seconds
            print(f"{here:12,.0f} {remote:12,.0f} {python:12,.0f}  {case}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a regular expression for the cases to time")
    parser.add_argument("--program", type=Path, default=ARENA, help="another build to time")
    arguments = parser.parse_args()
    prices = Prices()
    with TemporaryDirectory() as folder:
        write_files(Path(folder))
        bench = Bench(arguments.program, Path(folder))
        bodies = [Body(space, d, prices) for space in SPACES for d in floors.DIMENSIONS]
        cases = [case for body in bodies for pair in pairings(body) for case in bench.sized(pair)]
        cases = [case for case in cases if re.search(arguments.only, str(case))]
        rows = [(bench.measure(case), bench.floor(case), case) for case in cases]
        over = sum(seconds > 3 * floor for seconds, floor, _ in rows)
        print(f"Continuous spaces: {over} of {len(rows)} matches take over 3 times their floor")
        print(f"{'ratio':>7} {'ms':>9} {'floor':>9}  match, space and dimension, rounds × lanes")
        for seconds, floor, case in sorted(rows, key=lambda row: -row[0] / row[1]):
            print(f"{seconds / floor:7.1f} {1000 * seconds:9.1f} {1000 * floor:9.1f}  {case}")
        if not arguments.only:
            over_the_network(prices, Path(folder))


if __name__ == "__main__":
    main()
