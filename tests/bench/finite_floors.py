"""What the mathematics of each finite space and bot needs, in steps that finite_probe times."""

import math
from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Steps:
    """Seconds for one of each."""

    sweep: float  # A number in a vectorised pass over an array.
    sum: float  # A number in a running sum or minimum, which waits for the one before.
    divide: float
    exp: float
    log: float
    draw: float  # 32 bits of ChaCha20.
    hop: float  # A load that waits for the one before.
    heap: float  # A pop and a push.
    product: float  # A multiply and an add, within a matrix product.
    parse: float  # std::from_chars.
    print: float  # std::to_chars.


@dataclass
class Space:
    name: str
    width: int
    choices: int
    parts: int  # Of a random decision.
    listed: int  # 0 if there are too many decisions to list.
    nodes: int
    cyclic: bool
    oracle: float  # These three are measured seconds.
    draw: float
    check: float

    @property
    def arms(self) -> int:
        """As an arm learner sees them."""
        return self.width if self.name == "arms" else self.listed

    @property
    def rank(self) -> int:
        return max(1, self.width - self.nodes + 2) if self.nodes else self.width

    @property
    def terms(self) -> int:
        """Of one loss."""
        return self.width if self.name == "points" else self.parts


Floor = Callable[[Steps, Space], float]


def oracle(t: Steps, s: Space) -> float:
    if s.cyclic:
        return s.nodes * t.heap + s.width * t.hop
    if s.nodes:
        return s.width * 2 * t.sum + s.parts * t.hop
    if s.name == "points":
        return s.choices * (s.width * t.sweep + t.sum)
    if s.name == "arms":
        return s.width * t.sum
    # A heap of the few items that are taken, or left, changes this often.
    few = min(s.parts, s.width - s.parts)
    return s.width * t.sum + few * math.log(s.width / few) * t.heap


def draw(t: Steps, s: Space) -> float:
    return s.oracle + s.width * t.draw if s.cyclic else s.parts * (2 * t.draw + t.hop)


def check(t: Steps, s: Space) -> float:
    return (s.parts + 1) * t.hop


def exponential_weights(t: Steps, s: Space) -> float:
    """A draw from a tree of sums, and one new weight."""
    return 2 * t.draw + t.exp + 2 * t.divide + math.log2(s.arms) * (t.hop + 2 * t.sum)


def all_weights(t: Steps, s: Space, each: float) -> float:
    """A new weight for each arm, their sum, and a draw by a second sum."""
    return 2 * t.draw + s.arms * (t.sweep + each + 1.5 * t.sum)


def all_losses(t: Steps, s: Space) -> float:
    return 0 if s.name == "arms" else s.listed * s.terms * t.sum


def spanner_leader(t: Steps, s: Space) -> float:
    """Noise, a change of basis and an oracle call. On arms and routes the basis is sparse."""
    terms = s.width * (2 if s.name == "arms" or s.nodes else min(s.terms + 1, s.width))
    return s.rank * t.draw + terms * t.sweep + s.oracle


def spanner(t: Steps, s: Space) -> float:
    """Two sweeps, each with two oracle calls and a rank-one update for each dimension."""
    if s.name == "arms":
        return s.width * t.hop
    return 2 * s.width * (2 * s.oracle + s.width * (s.terms + 1) * t.sweep)


def geometric_hedge(t: Steps, s: Space) -> float:
    """The weights, their second moments, and a Cholesky solve. On arms those are diagonal."""
    if s.name == "arms":
        return exponential_weights(t, s)
    solve = s.rank**3 / 6 * t.product + s.rank**2 * 2 * t.sweep + s.rank * 3 * t.log
    if s.nodes:
        return solve + s.width * (t.exp + s.rank * t.sweep) + s.nodes * t.log
    pair = t.product if s.name == "points" else t.sum
    terms = s.width if s.name == "points" else min(s.parts, s.width - s.parts)
    return solve + all_weights(t, s, t.exp + terms * t.sum + terms * (terms + 1) / 2 * pair)


def design(t: Steps, s: Space) -> float:
    """Frank-Wolfe takes about 100 d steps to come within 1%. On subsets, uniform is best."""
    if s.name == "subsets":
        return s.listed * s.parts * t.hop + 7 * geometric_hedge(t, s)  # The list, and an inverse.
    return spanner(t, s) + min(1e9, 100 * s.rank**2 * s.listed) * t.sweep


def resampling(t: Steps, s: Space, draws: int) -> float:
    """The draws until each part has come back, if all are about as likely."""
    calls = 1 + min(draws, s.width / s.parts * (math.log(s.parts) + 1))
    return calls * (s.width * (2 * t.draw + t.log) + s.oracle)


RESAMPLES = 20

# Beside these, every learner must hand over its decision, which is all that `fixed` does.
LEARNERS: dict[str, Floor] = {
    "fixed": lambda t, s: (s.parts + 4) * t.hop + s.terms * 2 * t.sum,
    "uniform": lambda t, s: s.draw,
    "ftl": lambda t, s: s.oracle + s.width * t.sweep,
    "fpl": lambda t, s: s.oracle + s.width * (t.draw + 2 * t.sweep),
    "fpl-gr": lambda t, s: resampling(t, s, RESAMPLES - 1),
    "exp3": exponential_weights,
    "exp3ix": exponential_weights,
    "accounts": exponential_weights,
    "hedge": lambda t, s: all_losses(t, s) + all_weights(t, s, t.exp),
    "adahedge": lambda t, s: all_losses(t, s) + all_weights(t, s, 2 * t.exp + t.sum) + 2 * t.log,
    "weighted-majority": lambda t, s: all_losses(t, s) + all_weights(t, s, t.sweep),
    "exp3p": lambda t, s: all_weights(t, s, t.exp + t.divide),
    "tsallis-inf": lambda t, s: all_weights(t, s, 3 * (t.divide + t.sum)),  # Three Newton steps.
    "mcmahan-blum": spanner_leader,
    "awerbuch-kleinberg": lambda t, s: t.draw + 2 * t.hop + spanner_leader(t, s) / s.rank,
    "awerbuch-kleinberg-routes": lambda t, s: s.parts * (2 * t.draw + 2 * t.hop),
    "geometric-hedge": geometric_hedge,
}

STARTS: dict[str, Floor] = {
    "mcmahan-blum": spanner,
    "geometric-hedge": design,
}


def fill(t: Steps, s: Space) -> float:
    return 2 * t.hop + s.width * t.sweep


def coins(t: Steps, s: Space) -> float:
    return fill(t, s) + s.width * t.draw


ADVERSARIES: dict[str, Floor] = {
    "constant": fill,
    "free-flow": fill,
    "punish-first": fill,
    "punish-last": fill,
    "ftl-killer": fill,
    "biased-coin": lambda t, s: fill(t, s) + t.draw,
    "coin-flips": lambda t, s: 2 * fill(t, s) + (s.width // 32 + 1) * t.draw,
    "bernoulli": coins,
    "switching": coins,
    "stochastically-constrained": coins,
    "congestion": coins,
    "drifting": lambda t, s: coins(t, s) + fill(t, s) + 2 * t.log,
    "traffic-gods": lambda t, s: 2 * fill(t, s) + min(s.width, 16 * s.parts) * t.draw,
    "best-response": lambda t, s: 2 * fill(t, s) + (1 + (s.name == "points")) * s.oracle,
    "threshold": lambda t, s: fill(t, s) + exponential_weights(t, s),
}
