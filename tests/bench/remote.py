"""Times matches over gRPC beside their baselines, and sets each ratio against its targets."""

import json
import statistics
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import peers
from programs import ARENA, Server, rate, serving

HERE = Path(__file__).parent
NARROW, WIDE = (1, 10_000), (1024, 2000)  # Lanes and rounds.
CROWD = 200
# Bots with a process each take most of a small machine. On one thread they leave it to the server.
CROWDS = {
    f"{seats}, {bots}": (adversary, bots.split()[-1])
    for adversary, seats in {"house": "against the house", "remote": "both remote"}.items()
    for bots in ("one thread", "processes")
}

# A case gives a rate, or that and other figures.
Figures = dict[str, float]
Case = Callable[[], float | Figures]

DIFFERENCES = """\
Where a baseline's work differs from ours:
  The relays pass bytes of our messages' sizes between three processes, and build, parse and judge
    nothing. The gRPC one has one thread, on one completion queue, and no keepalive pings. It sleeps
    between messages, where our server first polls for a moment; a second figure has it poll too.
  dm_env_rpc has two processes, both in Python. Its client packs and unpacks one number a step and
    learns nothing, and its server only echoes that number.
  kaggle-environments' mab has no network. In one Python process, two agents that learn nothing pull
    arms that decay, and it checks and keeps every step's state.
  Vowpal Wabbit has no network and no referee. Python calls its epsilon-greedy learner with examples
    as text, and draws the arm and the loss.
  Our Python learners are greedy, and play the house."""


def printed(*command: str | Path | int) -> str:
    """The last line that a command prints."""
    return subprocess.check_output([str(word) for word in command], text=True).splitlines()[-1]


def printed_rate(*command: str | Path | int) -> Case:
    return lambda: float(printed(*command))


def at_once(matches: int, adversary: str, bots: str) -> Figures:
    """On a server of its own, since it abandons its matches."""
    with serving("--drain 0") as server:
        program = ARENA.with_name("matches_at_once")
        return dict(json.loads(printed(program, server.address, matches, adversary, bots)))


def native_cases(server: Server) -> dict[str, Case]:
    cases: dict[str, Case] = {}
    for name, (lanes, rounds) in {"1 lane": NARROW, "1,024 lanes": WIDE}.items():
        game, relay = f"--lanes {lanes} --rounds {rounds}", ARENA.with_name("relay")
        cases |= {
            f"raw TCP relay, {name}": printed_rate(relay, "tcp", lanes, rounds),
            f"bare gRPC relay, {name}": printed_rate(relay, "grpc", lanes, rounds),
            f"that relay, polling, {name}": printed_rate(relay, "eager", lanes, rounds),
            f"both remote, {name}": partial(server.both_remote, game),
            f"both remote and recorded, {name}": partial(server.both_remote, f"{game} --record"),
            f"against the house, {name}": partial(server.against_house, game),
            f"adversary sends ahead, {name}": partial(server.both_remote, f"{game} --oblivious"),
        }
    return cases


def python_cases(server: Server) -> dict[str, Case]:
    learner = partial(printed_rate, sys.executable, HERE / "python_learners.py", server.address)
    play = f"play --server {server.address} --as learner --against bernoulli --rounds 5000"
    peer = partial(printed_rate, peers.install(), peers.__file__)
    return {
        "Python SDK, 1,024 lanes": learner("batch"),
        "Python SDK, 1 lane": learner("single"),
        "Python over JSON lines, 1 lane": partial(
            rate, play, program=[sys.executable, HERE / "lines_learner.py"]
        ),
        "dm_env_rpc": printed_rate(sys.executable, HERE / "dm_env_rpc_echo.py"),
        "kaggle-environments' mab": peer("kaggle"),
        "Vowpal Wabbit": peer("vowpalwabbit"),
    }


def medians(cases: dict[str, Case], repeats: int) -> dict[str, Figures]:
    samples: dict[str, dict[str, list[float]]] = {name: defaultdict(list) for name in cases}
    for _ in range(repeats):
        for name, case in cases.items():
            figures = case()
            for key, value in (figures if isinstance(figures, dict) else {"rate": figures}).items():
                samples[name][key].append(value)
    print(f"exp3ix against bernoulli on 10 arms: lane-rounds/s in {repeats} runs")
    print(f"  {'':44}{'median':>12}{'least':>12}{'most':>12}")
    for name, sample in samples.items():
        columns = (f"{pick(sample['rate']):12,.0f}" for pick in (statistics.median, min, max))
        print(f"  {name:44}{''.join(columns)}")
    return {
        name: {key: statistics.median(values) for key, values in sample.items()}
        for name, sample in samples.items()
    }


def judge(
    name: str, value: float, must: float | None, aim: float | None = None, sign: str = "≥"
) -> None:
    def verdict(target: float | None) -> str:
        if target is None:
            return " " * 15
        met = value >= target if sign == "≥" else value <= target
        return f"{sign} {target:<5g}{'met' if met else 'MISSED':8}"

    print(f"  {name:64}{value:8.2f}  {verdict(must)}{verdict(aim)}".rstrip())


def judge_recording(name: str, plain: float, recorded: float) -> None:
    judge(f"recording, {name}: % more time", 100 * (plain / recorded - 1), 25, 10, "≤")


def print_targets(figures: dict[str, Figures]) -> None:
    def ratio(ours: str, base: str, must: float | None, aim: float | None = None) -> None:
        judge(f"{ours} ÷ {base}", figures[ours]["rate"] / figures[base]["rate"], must, aim)

    print(f"{'Targets':76}{'must reach':15}aim")
    ratio("both remote, 1 lane", "bare gRPC relay, 1 lane", 0.85)
    ratio("both remote, 1 lane", "that relay, polling, 1 lane", None)
    ratio("both remote, 1 lane", "dm_env_rpc", 3)
    ratio("both remote, 1 lane", "raw TCP relay, 1 lane", None, 0.7)
    judge(
        "both remote, 1 lane: p99 of a round, ms",
        figures["1 match, both remote, processes"]["p99_ms"],
        1,
        sign="≤",
    )
    judge(
        "both remote, 1,024 lanes: millions",
        figures["both remote, 1,024 lanes"]["rate"] / 1e6,
        3,
        6,
    )
    ratio("both remote, 1,024 lanes", "raw TCP relay, 1 lane", 200)
    ratio("Python SDK, 1 lane", "dm_env_rpc", 1.5, 2)
    ratio("Python over JSON lines, 1 lane", "dm_env_rpc", 1.5, 2)
    judge(
        "Python SDK, 1,024 lanes: millions",
        figures["Python SDK, 1,024 lanes"]["rate"] / 1e6,
        1.5,
        2.5,
    )
    ratio("adversary sends ahead, 1 lane", "against the house, 1 lane", 0.9)
    for lanes in ("1 lane", "1,024 lanes"):
        plain, recorded = (
            figures[f"both remote{how}, {lanes}"]["rate"] for how in ("", " and recorded")
        )
        judge_recording(lanes, plain, recorded)
    for seats in CROWDS:
        crowd = f"{CROWD} matches, {seats}"
        judge(
            f"{crowd} ÷ 1 match", figures[crowd]["rate"] / figures[f"1 match, {seats}"]["rate"], 1
        )
        judge(f"{crowd}: slowest ÷ mean", figures[crowd]["slowest_share"], 0.5)


def measure(repeats: int) -> None:
    with serving() as server:
        cases = native_cases(server) | python_cases(server)
        for seats, crowd in CROWDS.items():
            cases[f"1 match, {seats}"] = partial(at_once, 1, *crowd)
            cases[f"{CROWD} matches, {seats}"] = partial(at_once, CROWD, *crowd)
        print_targets(medians(cases, repeats))
    print(DIFFERENCES)
