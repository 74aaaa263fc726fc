"""Runs the benchmarks."""

import argparse
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import in_process
import remote
from programs import ARENA, serving

HERE = Path(__file__).parent


def memory() -> None:
    print("The server's peak memory with both bots remote, on 64 lanes")
    for rounds in (10_000, 100_000):
        with serving() as server:
            server.both_remote(f"--lanes 64 --rounds {rounds}")
            print(f"  {rounds:9,} rounds {server.peak_mebibytes():8.1f} MiB")


def run(*command: str | Path) -> None:
    sys.stdout.flush()
    subprocess.run(command, check=True)


def main() -> None:
    jobs: dict[str, Callable[[], None]] = {
        "in-process": lambda: in_process.measure(arguments.repeats),
        "remote": lambda: remote.measure(arguments.repeats),
        "finite": partial(run, sys.executable, HERE / "finite.py"),
        "continuous": partial(run, sys.executable, HERE / "continuous.py"),
        "memory": memory,
        "solver": partial(run, ARENA.with_name("solver_bench")),
        "load": partial(run, ARENA.with_name("load")),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--only", nargs="+", choices=jobs, default=jobs)
    arguments = parser.parse_args()
    for name in arguments.only:
        jobs[name]()


if __name__ == "__main__":
    main()
