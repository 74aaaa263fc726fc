import json
import os
import subprocess
import sys

import bandit_arena as ba
import numpy as np
import pytest


class Stay(ba.Learner):
    def __init__(self, arm=0):
        self.arm = arm

    def act(self):
        return self.arm


class FirstIsDear(ba.Adversary):
    def act(self):
        return [1, 0]


class Broken(ba.Learner):
    def act(self):
        raise ValueError("a slip of mine")


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_classes_and_house_bots_meet_and_are_drawn(tmp_path, capsys):
    tables = ba.sweep(
        [Stay, ("$_$", Stay(1)), "exp3ix", Broken],
        [FirstIsDear],
        games=[{"space": "arms:n=2"}],
        rounds=np.array([100, 400]),
        lanes=2,
        out="out",
    )
    regret = tables.results.set_index(["learner", "rounds"])["mean_regret"]
    assert (regret["Stay", 400], regret["$_$", 400]) == (400, 0)
    assert tables.growth.set_index("learner")["exponent"]["Stay"] == pytest.approx(1)
    assert set(tables.skipped["learner"]) == {"Broken"}
    assert "a slip of mine" in capsys.readouterr().err

    growth = tables.plot_growth()
    legend = [text.get_text() for text in growth.axes[0].get_legend().get_texts()]
    assert (legend[0], legend[-1]) == ("Stay (1.00 ± 0.00)", "proven bounds")
    curves = tables.plot_curves()
    assert curves.axes[0].lines[0].get_xydata()[-1].tolist() == [400, 400]
    for figure in (growth, curves, tables.plot_heat_map()):
        figure.savefig(tmp_path / "figure.pdf")
    with pytest.raises(ValueError, match="FirstIsDear"):
        tables.plot_curves("bernoulli")


def test_a_class_needs_no_file_and_paths_start_here(tmp_path):
    (tmp_path / "t.csv").write_text("a,b\n1,0\n1,0\n1,0\n")
    script = (
        "import bandit_arena as ba\n"
        "class Mine(ba.Learner):\n"
        "    def act(self): return 0\n"
        "print(ba.sweep([Mine], ['table:file=t.csv'], rounds=3, out='out').results.mean_regret[0])"
    )
    assert float(subprocess.check_output([sys.executable, "-c", script])) == 3


INTERRUPTED_SWEEP = """
import bandit_arena as ba
from policy import Policy
options = dict(rounds=[2, 3], lanes=1, threads=1, **{})
print(ba.sweep([Policy], ["table:file=t.csv"], out="out", **options).results.mean_regret.tolist())
"""
POLICY = """
import os, signal
import bandit_arena as ba
class Policy(ba.Learner):
    def start(self, game, rng):
        with open("starts", "a") as log: log.write("x")
        if game.rounds == 2 and "INTERRUPT" in os.environ: os.kill(os.getppid(), signal.SIGKILL)
    def act(self): return {}
"""


@pytest.mark.parametrize(
    ("sources", "arm", "regrets", "start_count"),
    [(None, 1, [0, 0], 4), (["policy.py"], 1, [0, 0], 4), (["policy.py"], 0, [2, 3], 3)],
)
def test_a_resumed_sweep_reuses_only_results_of_unchanged_sources(
    tmp_path, sources, arm, regrets, start_count
):
    (tmp_path / "t.csv").write_text("a,b\n1,0\n1,0\n1,0\n")
    (tmp_path / "policy.py").write_text(POLICY.format(0))
    keywords = {} if sources is None else {"sources": sources}
    command = [sys.executable, "-c", INTERRUPTED_SWEEP.format(keywords)]
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    interrupted = subprocess.run(command, env=environment | {"INTERRUPT": ""}, capture_output=True)
    assert b"the sweep failed" in interrupted.stderr
    if arm != 0:
        (tmp_path / "policy.py").write_text(POLICY.format(arm))
    assert json.loads(subprocess.check_output(command, env=environment)) == regrets
    assert len((tmp_path / "starts").read_text()) == start_count


def test_mistakes_are_named():
    with pytest.raises(ba.ArenaError, match=r"exp4.*the choices are"):
        ba.sweep(["exp4"], ["bernoulli"], rounds=10, out="out")
    with pytest.raises(ba.ArenaError, match="--feedback full"):
        ba.sweep(["hedge"], ["bernoulli"], rounds=10, out="out")
    with pytest.raises(TypeError, match="FirstIsDear is no learner"):
        ba.sweep([FirstIsDear], ["bernoulli"], rounds=10, out="out")
