"""`arena match`, beside one fused loop that does the same mathematics and nothing else."""

import contextlib
import os
import statistics
import subprocess
import time
from functools import partial
from tempfile import TemporaryDirectory

from programs import ADVERSARY, ARENA, LEARNER, rate
from remote import Case, judge, judge_recording, medians, printed_rate

MATCH = f"match {LEARNER} {ADVERSARY}"
REAL_COSTS = f"match {LEARNER} --adversary congestion --space grid --lanes 1024 --rounds 1000"


def recorded(match: str) -> float:
    with TemporaryDirectory() as folder, contextlib.chdir(folder):
        return rate(f"{match} --record")


def two_fused_loops() -> float:
    """What two cores of this machine give to work that shares nothing."""
    loops = [subprocess.Popen(ARENA.with_name("fused"), stdout=subprocess.PIPE) for _ in range(2)]
    return sum(float(loop.communicate()[0]) for loop in loops)


def on_one_core(case: Case) -> Case:
    def pinned() -> float | dict[str, float]:
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, {min(cores)})
        try:
            return case()
        finally:
            os.sched_setaffinity(0, cores)

    return pinned


def start_to_end() -> float:
    begun = time.perf_counter()
    subprocess.run([ARENA, *MATCH.split(), "--rounds=1000"], check=True, capture_output=True)
    return 1000 * (time.perf_counter() - begun)


def measure(repeats: int) -> None:
    wide, widest = "--lanes 1024 --rounds 15000", "--lanes 65536 --rounds 500"
    cases: dict[str, Case] = {
        "fused loop": printed_rate(ARENA.with_name("fused")),
        "two fused loops": two_fused_loops,
        "1 lane": partial(rate, f"{MATCH} --rounds 4e6"),
        "1,024 lanes, one core": on_one_core(partial(rate, f"{MATCH} {wide} --threads 1")),
        "1,024 lanes, two cores": partial(rate, f"{MATCH} {wide} --threads 2"),
        "65,536 lanes, two cores": partial(rate, f"{MATCH} {widest}"),
        "65,536 lanes, recorded": partial(recorded, f"{MATCH} {widest}"),
        "1 lane, recorded": partial(recorded, f"{MATCH} --rounds 4e6"),
        "1,024 lanes, recorded": partial(recorded, f"{MATCH} {wide}"),
        "costs that are not coins": partial(rate, REAL_COSTS),
        "the same, recorded": partial(recorded, REAL_COSTS),
    }
    rates = {name: figures["rate"] for name, figures in medians(cases, repeats).items()}
    one, two = rates["1,024 lanes, one core"], rates["1,024 lanes, two cores"]
    judge("one core / the fused loop", one / rates["fused loop"], 1, 2)
    judge("two cores / the fused loop", two / rates["fused loop"], 1.8)
    judge("two cores / one core", two / one, 1.8)
    judge("two fused loops / one", rates["two fused loops"] / rates["fused loop"], None)
    judge_recording("1 lane", rates["1 lane"], rates["1 lane, recorded"])
    judge_recording("1,024 lanes", two, rates["1,024 lanes, recorded"])
    judge_recording(
        "65,536 lanes", rates["65,536 lanes, two cores"], rates["65,536 lanes, recorded"]
    )
    slowdown = rates["costs that are not coins"] / rates["the same, recorded"]
    judge("recording costs that are not coins: times as long", slowdown, None)
    small = statistics.median(start_to_end() for _ in range(21))
    judge("ms for a match of 1,000 rounds, from start to end", small, 50, sign="≤")
