"""What the mathematics of a match on a continuous space needs, priced by timing NumPy.

A floor is in seconds. It counts the operations below and nothing else, as if each ran in a long
vector loop, so it is hardest to meet in few dimensions.
"""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

DIMENSIONS = (2, 10, 100)
ROWS_PER_DIMENSION = 5  # Of a polytope.
COLD_PASSES = 20  # Newton's method, from the centre to a gap of 1e-7.
WARM_PASSES = 3  # From the checkpoint before: two steps, and the certificate.


def seconds_each(work: Callable[[], object], count: int, calls: int = 20) -> float:
    """The least processor time of `count` operations, over five tries."""

    def once() -> float:
        start = time.process_time()
        for _ in range(calls):
            work()
        return time.process_time() - start

    return min(once() for _ in range(5)) / calls / count


class Prices:
    """Seconds for one operation."""

    def __init__(self) -> None:
        rng = np.random.default_rng(1)
        matrix, vector = rng.random((500, 100)), rng.random(100)
        a, b, out = 1 + rng.random((3, 10_000))
        large = np.ones(2**23)
        self.product = seconds_each(lambda: matrix @ vector, matrix.size)
        self.number = seconds_each(lambda: np.add(a, b, out=out), a.size)
        self.quotient = seconds_each(lambda: np.divide(a, b, out=out), a.size)
        self.root = seconds_each(lambda: np.sqrt(a, out=out), a.size)
        self.logarithm = seconds_each(lambda: np.log(a, out=out), a.size)
        self.uniform = seconds_each(lambda: rng.random(out=out), a.size)
        self.normal = seconds_each(lambda: rng.standard_normal(out=out), a.size)
        self.read = seconds_each(large.max, large.size, calls=1)
        self.store = seconds_each(large.copy, large.size, calls=1)
        self.cholesky = {d: self._cholesky(d) for d in DIMENSIONS}

    @staticmethod
    def _cholesky(d: int) -> float:
        matrices = np.tile(np.eye(d) + 1, (1000 // d, 1, 1))
        return seconds_each(lambda: np.linalg.cholesky(matrices), len(matrices), calls=2)


@dataclass(frozen=True)
class Body:
    """The floors of a space's operations."""

    name: str
    d: int
    prices: Prices

    @property
    def facets(self) -> int:
        return ROWS_PER_DIMENSION * self.d if self.name == "polytope" else 0

    def passes(self, count: float) -> float:
        """Over a point."""
        return count * self.d * self.prices.number

    def contains(self) -> float:
        return self.passes(1) + self.facets * self.d * self.prices.product

    def oracle(self) -> float:
        """A polytope's vertex takes d steps, each past every row, and then a solve."""
        if not self.facets:
            return self.passes(2)
        step = self.contains() + 2 * self.d**2 * self.prices.product
        return self.d * step + 2 * self.prices.cholesky[self.d]

    def project(self) -> float:
        """Onto a polytope, from the face of the round before: every row, and two solves."""
        return self.contains() + (2 * self.d**2 * self.prices.product if self.facets else 0)

    def newton(self) -> float:
        """The barrier's Hessian, and its factor."""
        hessian = self.facets * self.d * (self.d + 1) / 2 * self.prices.product
        return hessian + 2 * self.contains() + self.prices.cholesky[self.d]

    def draw(self) -> float:
        prices = self.prices
        if self.name == "polytope":  # The documented 32 sweeps, unless the box soon gives a point.
            sweeps = 32 if self.d > 2 else 1
            step = prices.uniform + self.facets * (prices.quotient + prices.product)
            return sweeps * self.d * step
        each = {"ball": prices.normal, "simplex": prices.uniform + prices.logarithm}
        return self.d * each.get(self.name, prices.uniform)

    def start(self) -> float:
        """A polytope's bounding box."""
        return 2 * self.d * self.oracle() if self.facets else 0


def learner_floor(name: str, body: Body) -> tuple[float, float]:
    """Of its start, and of a round."""
    prices, d = body.prices, body.d
    perturbed = d * prices.uniform + body.oracle()
    spanner = 4 * d * body.oracle() + 2 * d**3 * prices.product  # A sweep to build, one to check.
    sphere = d * prices.normal + body.passes(4)
    # Two evaluations find the leader, and a third the ellipsoid.
    diagonal = 0 if body.name == "ball" else 3 * d * (prices.root + prices.quotient)
    barrier = sphere + (body.newton() + 4 * body.contains() if body.facets else diagonal)
    return {
        "fixed": (body.oracle(), 0),
        "uniform": (0, body.draw()),
        "ftl": (0, body.passes(1) + body.oracle()),
        "fpl": (0, body.passes(1) + perturbed),
        "mcmahan-blum": (spanner, perturbed + d * d * prices.product),
        "awerbuch-kleinberg": (spanner, prices.uniform + perturbed / d),
        "ball-omd": (0, 2 * prices.uniform + body.passes(2)),
        "ogd": (0, body.passes(2) + body.project()),
        "bgd": (body.start(), sphere + body.project()),
        "scrible": (0, barrier),
        "saha-tewari": (0, barrier),
        "hazan-levy": (0, barrier),
    }[name]


def rows_of(family: str, d: int) -> int:
    return {"quadratic": d, "distance": d, "max-affine": 2}.get(family, 1)


def adversary_floor(name: str, family: str, body: Body) -> float:
    """Of a round, beyond writing the cost."""
    prices, d = body.prices, body.d
    return {
        "constant": 0,
        "table": 0,
        "coin-flips": d * prices.uniform / 64,
        "best-response": 2 * body.oracle() + body.passes(4),
        "random-convex": rows_of(family, d) * (d * prices.normal + body.passes(4)),
        "quadratic": 0,
        "kinked": 0,
        "drifting-quadratic": 2 * prices.logarithm + body.passes(2),
        "fleeing": body.passes(3),
        "prices": 0,
        "relatives": 0,
    }[name]


def cost_floor(family: str, body: Body, *, varied: bool) -> float:
    """To write, check, evaluate and keep a round's cost, and check the decision.

    A cost that is not `varied` has the same slopes in every round.
    """
    prices, d = body.prices, body.d
    if family == "linear":
        return body.passes(4) + body.contains()
    rows = rows_of(family, d)
    numbers = rows * (d + 1)
    floor = numbers * (3 * prices.number + 3 * prices.product) + rows * prices.root
    if family in ("logistic", "log-wealth"):
        floor += 3 * prices.logarithm * (2 if family == "logistic" else 1)
    if varied:
        floor += numbers * ((d + 2) / 2 * prices.product if family == "quadratic" else prices.store)
    return floor + body.contains()


def closing_floor(family: str, body: Body, rounds: int, *, varied: bool) -> float:
    """To find the best point at each checkpoint."""
    prices, d = body.prices, body.d
    marks = {round(10 ** (k / 8)) for k in range(math.ceil(8 * math.log10(rounds)))} | {rounds}
    if family == "linear":
        return len(marks) * body.oracle()
    rows = rows_of(family, d)
    curvatures = 1 if family == "max-affine" else rows
    each = rows * (d + 1) * (prices.read + prices.product)
    special = {"logistic": 2 * prices.logarithm, "log-wealth": prices.logarithm}
    each += special.get(family, 2 * prices.root) + prices.quotient
    each += curvatures * d * (d + 1) / 2 * prices.product
    step = body.newton() + 3 * d * d * prices.product

    def one_pass(mark: int) -> float:
        return step + (0 if family == "quadratic" else each * (mark if varied else 1))

    warm = sum(WARM_PASSES * one_pass(mark) + body.oracle() for mark in marks)
    return warm + COLD_PASSES * one_pass(rounds)
