"""The authoritative account of a match."""

import html
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ._schema import Floats, Indices, Message, enum_word, floats

if TYPE_CHECKING:
    import pandas
    from matplotlib.axes import Axes

Z_95 = 1.96


@dataclass(frozen=True)
class Forfeit:
    seat: str  # "learner" or "adversary".
    round: int
    lane: int | None
    message: str


@dataclass(frozen=True, eq=False)
class Curve:
    """Regret at log-spaced rounds, over the lanes."""

    rounds: Indices
    mean_regret: Floats
    stderr: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    id: str
    learner: str
    adversary: str
    space: str
    rounds: int
    seed: int | None
    bot_seed: int | None
    ending: (
        str  # "completed", "learner_forfeit", "adversary_forfeit", "both_forfeit", "interrupted".
    )
    forfeits: list[Forfeit]
    interruption: str
    mean_regret: float
    stderr: float
    learner_score: float
    adversary_score: float
    seconds: float
    transcript_hash: str
    curve: Curve
    kind: str | None  # In a competition: "qualifier", "panel" or "league".
    sealed: bool  # Until its phase closes, the scores are then NaN, and there are no lanes.

    # These have an entry for each lane.
    loss: Floats
    best_loss: Floats
    gap: Floats  # How far best_loss can be above the true minimum.
    best: list[str]  # The best fixed decision in hindsight, in words.

    @property
    def regret(self) -> Floats:
        return self.loss - self.best_loss

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each lane."""
        import pandas

        columns = ("loss", "best_loss", "regret", "gap", "best")
        return pandas.DataFrame({name: getattr(self, name) for name in columns}).rename_axis("lane")

    def plot(self, axes: "Axes | None" = None, label: str | None = None) -> "Axes":
        """Draws the regret curve and its 95% band. Pass the same axes to compare results."""
        from matplotlib import pyplot

        axes = axes or pyplot.subplots()[1]
        rounds, mean, margin = self.curve.rounds, self.curve.mean_regret, Z_95 * self.curve.stderr
        label = label or f"{self.learner} against {self.adversary}".replace("$", r"\$")
        (line,) = axes.plot(rounds, mean, label=label)
        axes.fill_between(
            rounds, mean - margin, mean + margin, color=line.get_color(), alpha=0.2, lw=0
        )
        axes.set(xlabel="round", ylabel="regret")
        axes.legend()
        return axes

    def _facts(self) -> list[tuple[str, str]]:
        count = len(self.loss)
        lanes = "" if self.sealed else f", {count:,} lane{'' if count == 1 else 's'}"
        regret = "sealed until the phase closes" if self.sealed else f"{self.mean_regret:.7g}"
        error = f" ± {self.stderr:.3g}" if count > 1 else ""
        return [
            ("Learner", self.learner),
            ("Adversary", self.adversary),
            ("Game", f"{self.space}, {self.rounds:,} rounds{lanes}"),
            ("Ending", self.ending),
            *(("", forfeit.message) for forfeit in self.forfeits),
            ("Regret", regret + error),
        ]

    def __repr__(self) -> str:
        return "\n".join(f"{name:11}{value}" for name, value in self._facts())

    def _repr_html_(self) -> str:
        row = '<tr><th>{}</th><td style="text-align: left">{}</td></tr>'
        rows = "".join(row.format(name, html.escape(value)) for name, value in self._facts())
        return f"<table>{rows}</table>"


def read_result(message: Message, bot_seed: int | None) -> Result:
    same = ("id", "learner", "adversary", "interruption", "seconds", "transcript_hash")
    scores = ("mean_regret", "learner_score", "adversary_score")
    sealed = message.fixture.sealed
    fields = {name: getattr(message, name) for name in same + scores}
    if sealed:
        fields.update(dict.fromkeys(scores, math.nan))
    curve = [] if sealed else message.curve
    return Result(
        **fields,
        kind=enum_word(message.fixture, "kind") if message.HasField("fixture") else None,
        sealed=sealed,
        space=message.settings.space.text,
        rounds=message.settings.rounds,
        seed=message.seed if message.HasField("seed") else None,
        bot_seed=bot_seed,
        ending=enum_word(message, "ending"),
        forfeits=[
            Forfeit(
                enum_word(f, "seat"), f.round, f.lane if f.HasField("lane") else None, f.message
            )
            for f in message.forfeits
        ],
        stderr=math.nan if sealed else message.standard_error,
        curve=Curve(
            rounds=np.array([point.round for point in curve]),
            mean_regret=np.array([point.mean_regret for point in curve]),
            stderr=np.array([point.standard_error for point in curve]),
        ),
        loss=floats(message.loss),
        best_loss=floats(message.best_loss),
        gap=floats(message.gap),
        best=list(message.best),
    )
