"""`arena sweep` from Python, where a bot may be a class. It needs the `plots` extra."""

import hashlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._lanes import BotSource, Entrant
from ._program import find_program
from .errors import ArenaError

if TYPE_CHECKING:
    from .tables import SweepTables

# A house bot's spec, a table as in a sweep's file, a bot of your own, or a name and such a bot.
Contender = str | Mapping[str, Any] | BotSource | tuple[str, BotSource]


def _entry(
    contender: Contender, side: str, folder: Path, sources: list[str] | None
) -> str | Mapping[str, Any]:
    """What stands for a contender in a sweep's file."""
    import cloudpickle

    if isinstance(contender, str | Mapping):
        return contender
    name, source = contender if isinstance(contender, tuple) else (None, contender)
    entrant = Entrant(source)
    if entrant.side != side:
        raise TypeError(f"{entrant.name} is no {side}")
    pickled = cloudpickle.dumps(source)
    # Named by its content and never rewritten, so that a changed bot is never taken for the old.
    path = folder / f"{hashlib.sha256(pickled).hexdigest()[:16]}.pickle"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickled)
    command = [sys.executable, "-m", "bandit_arena._pickled", str(path)]
    return {"name": name or entrant.name, "command": command, "sources": sources}


def _plain(value: Any) -> Any:
    """Ranges and numpy's arrays and numbers, as the types that TOML has."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items() if item is not None}
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [_plain(item) for item in value]
    return value


def _run(toml: str, flags: list[str]) -> None:
    # The file is here because its paths start at its folder.
    with tempfile.NamedTemporaryFile(dir=".", prefix=".sweep-", suffix=".toml") as file:
        Path(file.name).write_text(toml, encoding="utf-8")
        done = subprocess.run(
            [find_program(), "sweep", file.name, *flags],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            stdout=subprocess.PIPE,
            # A terminal gets the progress bar. A notebook shows only what Python itself writes.
            stderr=None if sys.stderr.isatty() else subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )
    if done.returncode != 0:
        raise ArenaError(f"the sweep failed\n{done.stdout}{done.stderr or ''}".strip())
    sys.stderr.write(done.stderr or "")


def sweep(
    learners: Iterable[Contender],
    adversaries: Iterable[Contender],
    *,
    rounds: float | Iterable[float],
    out: str | os.PathLike[str],
    games: Iterable[Mapping[str, Any]] | None = None,
    lanes: int | None = None,
    seed: int | None = None,
    title: str | None = None,
    threads: int = 0,
    sources: Iterable[str | os.PathLike[str]] | None = None,
) -> "SweepTables":
    """Plays every learner against every adversary, in every game and at every horizon.

    The arguments are the keys of a sweep's file. `out` gets the tables and report.html.
    `sources` lists the files and directories that your own bots import or read. Without it, their
    matches are played again in each call; with it, they are reused until one of those changes.
    """
    import tomli_w

    from .tables import SweepTables

    if isinstance(learners, str) or isinstance(adversaries, str):
        raise TypeError("learners and adversaries must be lists")
    if isinstance(sources, str | os.PathLike):
        sources = [sources]
    paths = None if sources is None else [str(Path(p)) for p in (*sources, Path(__file__).parent)]
    folder = Path(out).absolute()
    grid = {
        "title": title,
        "rounds": rounds,
        "lanes": lanes,
        "seed": seed,
        "learners": [_entry(each, "learner", folder / "bots", paths) for each in learners],
        "adversaries": [_entry(each, "adversary", folder / "bots", paths) for each in adversaries],
        "games": games,
    }
    _run(tomli_w.dumps(_plain(grid)), ["--out", str(folder), "--threads", str(threads)])
    return SweepTables(folder)
