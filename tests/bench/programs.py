"""Runs the `arena` program for the benchmarks."""

import json
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

ARENA = Path(__file__).resolve().parents[2] / "build" / "arena"
LEARNER = "--learner exp3ix"
ADVERSARY = "--adversary bernoulli"


def start(command: str, program: Sequence[str | Path] = ()) -> subprocess.Popen[str]:
    return subprocess.Popen(
        [ARENA, *command.split(), *(["--", *program] if program else [])],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    )


def rate(*commands: str, program: Sequence[str | Path] = ()) -> float:
    """Runs the commands together, and returns the first one's lane-rounds a second."""
    processes = [start(f"{command} --json", program) for command in commands]
    result, *_ = [json.loads(process.communicate()[0]) for process in processes]
    assert result["ending"] == "completed"
    return float(result["rounds"] * len(result["lanes"]) / result["seconds"])


@dataclass
class Server:
    address: str
    pid: int

    def against_house(self, game: str) -> float:
        return rate(f"play --server {self.address} {LEARNER} --against bernoulli {game}")

    def both_remote(self, game: str) -> float:
        play = f"play --server {self.address} --room bench"
        return rate(f"{play} {LEARNER} {game}", f"{play} {ADVERSARY}")

    def peak_mebibytes(self) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024


@contextmanager
def serving(flags: str = "") -> Iterator[Server]:
    with (
        TemporaryDirectory() as data,
        start(f"serve --listen 127.0.0.1:0 --web off --data {data} {flags}") as process,
    ):
        try:
            assert process.stdout
            yield Server(process.stdout.readline().split()[-1], process.pid)
        finally:
            process.terminate()
