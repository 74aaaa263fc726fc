"""A Python bot plays the same on each transport, and its lanes are independent."""

import json
import random
import runpy
import sys

import bandit_arena as ba
import numpy as np
import pytest
from harness import ROOT, arena

DRAW_FUNCTIONS = {
    "Generator": (np.random.default_rng, lambda generator: generator.integers(10)),
    "RandomState": (np.random.RandomState, lambda generator: generator.randint(10)),
    "Random": (random.Random, lambda generator: generator.randrange(10)),
}
SCRIPT = """
import bandit_arena as ba
class Uniform(ba.Learner):
    def act(self): return self.rng.integers(10)
class Noise(ba.Adversary):
    def act(self): return self.rng.random(10)
if __name__ == "__main__": ba.play(Uniform, against=Noise)
"""


@pytest.fixture(autouse=True)
def _change_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def record_arms(bot, arms, lane_count=4):
    """Returns each lane's arms. The bot appends them to `arms`, lane by lane in each round."""
    arms.clear()
    ba.play(bot, against="constant", rounds=30, lanes=lane_count, seed=1)
    return [tuple(arms[lane::lane_count]) for lane in range(lane_count)]


@pytest.mark.parametrize("generator_type", DRAW_FUNCTIONS)
@pytest.mark.parametrize("origin", ["copy", "__init__", "start"])
def test_a_bots_own_generator_is_independent_on_each_lane(generator_type, origin):
    create_generator, draw_arm = DRAW_FUNCTIONS[generator_type]
    arms = []

    class OwnGenerator(ba.Learner):
        def __init__(self):
            self.policy = {"nested": [create_generator(7)]}

        def start(self, game, rng):
            if origin == "start":
                self.__init__()

        def act(self):
            arms.append(draw_arm(self.policy["nested"][0]))
            return arms[-1]

    bot = OwnGenerator() if origin == "copy" else OwnGenerator
    lanes = record_arms(bot, arms)
    assert len(set(lanes)) == 4
    assert record_arms(bot, arms) == lanes
    original = create_generator(7)
    assert lanes[0] == tuple(draw_arm(original) for _ in range(30))


def test_generators_with_distinct_seeds_are_not_reseeded():
    seeds, arms = iter(range(4)), []

    class Seeded(ba.Learner):
        def __init__(self):
            self.generator = random.Random(next(seeds))

        def act(self):
            arms.append(self.generator.randrange(10))
            return arms[-1]

    expected = [tuple(g.randrange(10) for _ in range(30)) for g in map(random.Random, range(4))]
    assert record_arms(Seeded, arms) == expected


def test_booleans_are_numbers_in_a_sweep_as_in_play():
    class SecondArm(ba.Learner):
        def act(self):
            return True

    class Booleans(ba.Adversary):
        def act(self):
            return [False, True]

    game = {"space": "arms:n=2"}
    assert ba.play(SecondArm, against=Booleans, rounds=5, lanes=2, **game).mean_regret == 5
    tables = ba.sweep([SecondArm], [Booleans], games=[game], rounds=5, lanes=2, out="out")
    assert tables.results["mean_regret"].tolist() == [5]


def test_one_seed_gives_one_result_in_play_and_match(tmp_path):
    (tmp_path / "bots.py").write_text(SCRIPT)
    bots, seed = runpy.run_path("bots.py"), 2**64 - 3
    played = ba.play(bots["Uniform"], against=bots["Noise"], rounds=20, lanes=2, seed=seed)
    program = f"{sys.executable} bots.py"
    seats = f"--adversary-command '{program}' --as learner -- {program}"
    match = json.loads(arena(f"match --rounds 20 --lanes 2 --seed {seed} --json {seats}"))
    assert [lane["loss"] for lane in match["lanes"]] == played.loss.tolist()


def test_one_bot_seed_gives_one_result_in_play_and_arena_play(server, tmp_path):
    (tmp_path / "bots.py").write_text(SCRIPT)
    flags = f"--against bernoulli --rounds 50 --lanes 2 --as learner -- {sys.executable} bots.py"
    match = json.loads(arena(f"play --server {server.address} --json {flags}"))
    seeds = {name: int(match[name]) for name in ("seed", "bot_seed")}
    bot = runpy.run_path("bots.py")["Uniform"]
    played = ba.play(bot, against="bernoulli", rounds=50, lanes=2, **seeds)
    assert [lane["loss"] for lane in match["lanes"]] == played.loss.tolist()


@pytest.mark.parametrize(
    ("row", "values"), [("1,0", "rewards"), ("1,0", "losses"), ("0.9,0.2", "losses")]
)
def test_the_river_example_learns_on_any_loss_range(tmp_path, row, values):
    pytest.importorskip("river")
    bot = runpy.run_path(ROOT / "client/python/examples/river_policy.py")["River"]
    (tmp_path / "t.csv").write_text("a,b\n" + f"{row}\n" * 2000)
    assert ba.play(bot, against=f"table:file=t.csv,values={values}", seed=1).mean_regret < 20
