"""Draws random Join requests over every space, cost family, built-in bot and size limit."""

import dataclasses
import math
import re

from harness import arena

MAX_LANES = 65_536
MAX_DIMENSION = 10**6
MAX_NUMBERS = 2**23  # Lanes times the width of a cost.
MAX_LISTED = 10_000

ROUTES = {"grid", "paths"}
PARTS = {"arms", "subsets", *ROUTES}
FINITE = {"points", *PARTS}
BODIES = {"ball", "box", "simplex", "polytope"}
# The spaces that each requirement in `arena list` allows.
REQUIRED_SPACES = {
    "arms": {"arms"},
    "arms, or any space with few enough decisions to list": FINITE,
    "routes, or any space with few enough decisions to list": FINITE,
    "arms, subsets and routes": PARTS,
    "routes": ROUTES,
    "ball, box, simplex and polytope": BODIES,
    "ball": {"ball"},
}
BASIS_LEARNERS = {"mcmahan-blum", "awerbuch-kleinberg", "geometric-hedge"}
MARKETS = {"prices", "relatives"}


@dataclasses.dataclass
class Row:
    """A row of a table that `arena list` prints."""

    name: str
    requirements: list[str]
    choices: dict[str, list[str]]


@dataclasses.dataclass
class Space:
    spec: dict
    dimension: int
    decision_count: float = math.inf
    oracle_work: float = 0  # In products, where it is more than a few for each coordinate.


@dataclasses.dataclass
class Request:
    join: dict
    seats: list[str]  # The remote seats.
    bot: str  # The built-in bot, or "room".
    forfeiting_seat: str | None = None

    def describe(self):
        settings = self.join["settings"]
        specs = [self.join.get("against"), settings["space"], *settings["costs"]]
        names = [f"{spec['text']}({len(spec.get('file', ''))} B)" for spec in specs if spec]
        options = {key: value for key, value in settings.items() if key not in ("space", "costs")}
        return f"{' '.join(names)} {options} {self.seats} labels={len(self.join['labels'])}"


def read_rows(table):
    rows = []
    for text in arena(f"list {table}").split("\n\n"):
        if name := re.match(r"([\w-]+): ", text):
            plays = re.search(r"^  plays +(.*)", text, re.MULTILINE)
            choices = re.findall(r"^  (\w+)=(\S+\|\S+)", text, re.MULTILINE)
            choices = {key: values.split("|") for key, values in choices}
            rows.append(Row(name[1], plays[1].split("; ") if plays else [], choices))
    assert rows
    return rows


def draw_size(rng, low, high):
    """A log-uniform integer from `low` to `high`; `high` itself one time in five."""
    high = max(low, int(high))
    return high if rng.random() < 0.2 else round(low * (high / low) ** rng.random())


def draw_arms(rng, max_dimension, _):
    n = draw_size(rng, 2, max_dimension)
    return Space({"text": f"arms:n={n}"}, n, n)


def draw_subsets(rng, max_dimension, _):
    n = draw_size(rng, 2, max_dimension)
    smaller_part = draw_size(rng, 1, n // 2)
    k = rng.choice([smaller_part, n - smaller_part])
    count = math.comb(n, k) if smaller_part < 20 else math.inf
    return Space({"text": f"subsets:n={n},k={k}"}, n, count)


def draw_points(rng, max_dimension, size):
    d = draw_size(rng, 1, max_dimension)
    count = draw_size(rng, 2, size / d)
    rows = [",".join(rng.choices("2357", k=d)) + "\n" for _ in range(min(count, 50))]
    file = "".join(rng.choices(rows, k=count)).encode()
    return Space({"text": "points:file=points,header=no", "file": file}, d, count, count * d)


def draw_grid(rng, max_dimension, _):
    rows = draw_size(rng, 2, math.sqrt(max_dimension / 2))
    columns = draw_size(rng, 2, max_dimension / (2 * rows))
    count = math.comb(rows + columns - 2, rows - 1) if rows < 20 else math.inf
    link_count = 2 * rows * columns - rows - columns
    return Space({"text": f"grid:rows={rows},cols={columns}"}, link_count, count)


def draw_paths(rng, max_dimension, size):
    """A chain of nodes with parallel links, and sometimes a link back that makes a cycle."""
    link_count = draw_size(rng, 2, max_dimension - 1)
    stage_count = draw_size(rng, 1, link_count)
    prefix = "n" * draw_size(rng, 1, min(190, 4 * size / link_count))
    ends = [(i % stage_count, i % stage_count + 1) for i in range(link_count)]
    if stage_count > 2 and rng.random() < 0.3:
        ends.append((2, 1))
    file = "from,to,time\n" + "".join(f"{prefix}{u},{prefix}{v},1\n" for u, v in ends)
    text = f"paths:file=links,from={prefix}0,to={prefix}{stage_count}"
    parallel_count, remainder = divmod(link_count, stage_count)
    log_count = stage_count * math.log(parallel_count) + remainder * math.log1p(1 / parallel_count)
    return Space({"text": text, "file": file.encode()}, len(ends), math.exp(min(log_count, 50)))


def draw_body(text):
    def draw(rng, max_dimension, _):
        d = draw_size(rng, 2, max_dimension)
        return Space({"text": f"{text}={d}"}, d)

    return draw


def draw_polytope(rng, max_dimension, size):
    """A cube, cut by random halfspaces."""
    d = draw_size(rng, 2, min(100, max_dimension, size**0.3))
    m = draw_size(rng, 2 * d, min(50_000 / d, size**0.6))
    normals = [[sign * (i == j) for j in range(d)] for i in range(d) for sign in (1, -1)]
    normals += [[round(rng.gauss(0, d**-0.5), 3) for _ in range(d)] for _ in range(m - 2 * d)]
    file = "".join(",".join(map(str, normal)) + ",1\n" for normal in normals).encode()
    return Space({"text": "polytope:file=rows,header=no", "file": file}, d, math.inf, 3 * m * d * d)


SPACE_GENERATORS = {
    "arms": draw_arms,
    "subsets": draw_subsets,
    "points": draw_points,
    "grid": draw_grid,
    "paths": draw_paths,
    "ball": draw_body("ball:d"),
    "box": draw_body("box:d"),
    "simplex": draw_body("simplex:n"),
    "polytope": draw_polytope,
}


class RequestGenerator:
    """The server rejects some of its requests, as a bot cannot play them or they exceed a limit."""

    def __init__(self, rng, max_numbers=MAX_NUMBERS):
        self.rng = rng
        self.max_numbers = max_numbers
        self.families = [row.name for row in read_rows("costs")]
        assert {row.name for row in read_rows("spaces")} == set(SPACE_GENERATORS)
        self.bots = [(["adversary"], row) for row in read_rows("learners")]
        self.bots += [(["learner"], row) for row in read_rows("adversaries")]
        self.bots += [(["learner", "adversary"], Row("room", [], {}))] * 5

    def draw_request(self):
        rng = self.rng
        seats, bot = rng.choice(self.bots)
        # `size` bounds the numbers in a round and in a file. Large ones are slow, and so rare.
        size = 2 ** rng.choices([rng.uniform(6, 16), rng.uniform(16, 21), 23], [88, 11, 1])[0]
        size = min(size, self.max_numbers)
        families = self.draw_families(bot)
        space = self.draw_space(bot, families, size)
        costs, width = self.draw_costs(families, space.dimension, size)
        lanes = self.draw_lanes(bot, space, families, width, size)
        rounds = draw_size(rng, 1, min(40, max(3, 2**12 / (lanes * width))))
        if size <= 2**20 and rng.random() < 0.1:
            rounds = 16  # Enough for the server's queues and free lists to fill.
        settings = {"space": space.spec, "costs": costs, "lanes": lanes, "rounds": rounds}
        settings["feedback"] = self.draw_feedback(bot, space)
        settings["oblivious"] = "adaptive games" not in bot.requirements and rng.random() < 0.3
        settings["record"] = rng.random() < 0.2
        join = {"settings": settings, "seed": rng.getrandbits(64), "labels": []}
        if rng.random() < 0.3:
            label_bytes = draw_size(rng, 1, min(190, 2**25 / space.dimension))
            join["labels"] = [f"c{i}".ljust(label_bytes, "x") for i in range(space.dimension)]
        if rng.random() < 0.5:
            join["secret"] = f"{rng.getrandbits(128):032x}"
        if bot.name == "room":
            join["room"] = f"{rng.getrandbits(64):x}"
            return Request(join, seats, bot.name, rng.choice([None, *seats]))
        join["against"] = self.draw_bot_spec(bot, space.dimension, rounds, size)
        return Request(join, seats, bot.name)

    def draw_families(self, bot):
        """An empty list stands for linear costs."""
        required = [name for name in self.families if f"{name} costs" in bot.requirements]
        if required == ["linear"]:
            return []
        if bot.name in MARKETS:
            return required
        if not required and "convex costs" not in bot.requirements and self.rng.random() < 0.6:
            return []
        convex_families = [name for name in self.families if name != "linear"]
        first = required or [self.rng.choice(convex_families)]
        return first + self.rng.choices(self.families, k=self.rng.choice([0, 0, 0, 1, 3, 15]))

    def draw_space(self, bot, families, size):
        names = {"simplex"} if bot.name in MARKETS else BODIES if families else FINITE | BODIES
        for requirement in bot.requirements:
            names = names & REQUIRED_SPACES.get(requirement, names)
        name = self.rng.choice(sorted(names))
        max_dimension = min(size, MAX_DIMENSION)
        if families or (bot.name in BASIS_LEARNERS and name != "arms"):
            max_dimension = min(size**0.44, 1000)
        is_listed = name != "arms" and any("to list" in text for text in bot.requirements)
        while True:
            space = SPACE_GENERATORS[name](self.rng, max_dimension, size)
            if not is_listed or space.decision_count <= MAX_LISTED:
                return space
            max_dimension = max(4, min(space.dimension / 2, MAX_LISTED))

    def draw_costs(self, families, dimension, size):
        """The specs of `families`, and an upper bound on the width of a cost."""
        specs, width = [], 1 if families else dimension
        for family in families:
            key = {"quadratic": "rows", "distance": "rows", "max-affine": "pieces"}.get(family)
            max_rows = min(size / 8, 65_000) / (len(families) * (dimension + 1))
            rows = draw_size(self.rng, 1, max_rows) if key else 1
            specs.append({"text": f"{family}:{key}={rows}" if key else family})
            width += 1 + rows * (dimension + 1)
        return specs, width

    def draw_lanes(self, bot, space, families, width, size):
        """Fewer where a lane is slow, to bound the run's processor time."""
        if any("to list" in text for text in bot.requirements):
            width = max(width, space.decision_count)
        lane_work = space.oracle_work
        if families or bot.name in BASIS_LEARNERS:
            lane_work += min(space.dimension, 1000) ** 2 * (space.dimension if families else 10)
        if families:
            lane_work = 10 * (lane_work + 400 + width * space.dimension)
        if bot.name == "fpl-gr":
            lane_work += 20 * width**1.5
        return max(1, min(MAX_LANES, int(size / max(16, width, lane_work / 100))))

    def draw_feedback(self, bot, space):
        kinds = ["FULL", "SEMI_BANDIT", "BANDIT", "ONE_BIT"]
        if "full feedback" in bot.requirements:
            kinds = kinds[:1]
        if "semi-bandit or full feedback" in bot.requirements:
            kinds = kinds[:2]
        if space.spec["text"].partition(":")[0] not in PARTS:
            kinds = [kind for kind in kinds if kind != "SEMI_BANDIT"]
        return f"FEEDBACK_{self.rng.choice(kinds)}"

    def draw_bot_spec(self, bot, dimension, rounds, size):
        if bot.name != "table" and bot.name not in MARKETS:
            options = [f"{key}={self.rng.choice(values)}" for key, values in bot.choices.items()]
            return {"text": f"{bot.name}:{','.join(options)}".rstrip(":")}
        row = ",".join(["0" if bot.name == "table" else "1"] * dimension) + "\n"
        row_count = draw_size(self.rng, rounds + 1, size / dimension)
        header = ",".join(f"c{i}" for i in range(dimension)) + "\n"
        return {"text": f"{bot.name}:file=data", "file": (header + row * row_count).encode()}
