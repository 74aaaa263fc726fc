"""Rounding neither forfeits a legal move nor changes a regret."""

import bandit_arena as ba
import numpy as np
import pytest
from harness import refusal, result


def play_point(point, space):
    class FixedPoint(ba.Learner):
        def act(self):
            return point

    return ba.play(FixedPoint, against="constant", space=space, rounds=3, seed=1)


@pytest.mark.parametrize(
    ("space", "point"), [("simplex:n=3", [1 / 3] * 3), ("ball:d=2", [0.6, 0.8])]
)
def test_a_float32_point_is_played(space, point):
    match = play_point(np.array(point, dtype=np.float32), space)
    assert match.ending == "completed"
    assert match.mean_regret == pytest.approx(play_point(point, space).mean_regret, abs=1e-6)


MATCH = "match --learner fixed --rounds 1e5 --seed 1"


def test_an_offset_within_the_limit_does_not_change_the_regret():
    for offset in (0, 10**7):
        space = f"arms:n=4,low={offset},high={offset + 1}"
        assert result(f"{MATCH} --adversary bernoulli --space {space}")["mean_regret"] == 10_256


@pytest.mark.parametrize("space", ["arms:n=4", "subsets:n=4,k=2", "simplex:n=4", "box:d=2"])
def test_a_cost_range_too_narrow_for_its_offset_is_rejected(space):
    game = f"--space {space},low=1e15,high=1000000000000001"
    assert "subtract the common offset" in refusal(f"{MATCH} --adversary coin-flips {game}")


def test_points_too_close_for_their_offset_are_rejected(tmp_path):
    path = tmp_path / "points.csv"
    path.write_text("x,y\n1e15,0\n1e15,1\n1e15,0.5\n")
    message = refusal(f"{MATCH} --adversary coin-flips --space points:file={path},columns=1-2")
    assert "losses reach 1000000000000001 but differ by at most 1," in message


def test_the_regret_is_zero_if_all_decisions_have_the_same_loss():
    game = "--space subsets:n=7,k=7,low=1e15,high=1000000000000001 --rounds 1000 --lanes 8"
    match = result(f"match --learner fixed --adversary coin-flips --seed 1 {game}")
    assert match["mean_regret"] == 0
