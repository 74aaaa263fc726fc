"""`arena new`. The C++ starters are built as an outside project in tests/packages."""

import json
import re
import subprocess
import sys

import pytest
from harness import BUILD, ROOT, arena, new_room, refusal, result, result_of

SEATS = ["learner", "adversary"]
STARTERS = ROOT / "client" / "starters"


def regret_of(*command):
    out = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return float(re.fullmatch(r"mean regret (\S+)\n", out)[1])


def python_starter(seat, folder):
    arena(f"new {seat} --lang python {folder}")
    return f"{sys.executable} {folder}/bot.py"


@pytest.mark.parametrize("seat", SEATS)
def test_a_python_starter_runs_and_passes_the_check(seat, tmp_path):
    bot = python_starter(seat, tmp_path / "new" / "folder")
    assert "completed" in subprocess.check_output(bot.split(), text=True)
    arena(f"check --as {seat} -- {bot}")


def test_the_python_learner_learns(tmp_path):
    game = "match --adversary bernoulli --rounds 5000 --seed 1"
    blind = result(f"{game} --learner uniform")["mean_regret"]
    out = arena(f"{game} --json --as learner -- {python_starter('learner', tmp_path)}")
    assert json.loads(out)["mean_regret"] < 0.75 * blind


def test_the_python_adversary_hurts_a_learner_that_it_can_predict(tmp_path):
    bot = python_starter("adversary", tmp_path)
    out = arena(f"match --json --learner fixed --rounds 500 --as adversary -- {bot}")
    assert json.loads(out)["mean_regret"] == 499  # Every round but the first.


def test_the_cpp_learner_learns():
    blind = result("match --adversary bernoulli --learner uniform --rounds 5000 --seed 1")
    assert regret_of(BUILD / "starter_learner") < 0.75 * blind["mean_regret"]


def test_the_cpp_adversary_hurts_a_learner_that_it_can_predict(server):
    room = new_room()
    learner = server.play(f"--room {room} --learner fixed")
    assert regret_of(BUILD / "starter_adversary", server.address, room) == 4999
    assert result_of(learner)["mean_regret"] == 4999


@pytest.mark.parametrize("seat", SEATS)
def test_a_cpp_starter_plays_where_its_seat_is(seat, server, monkeypatch):
    monkeypatch.setenv("ARENA_SEAT", server.address)
    regret = regret_of(BUILD / f"starter_{seat}")
    assert regret in [match["mean_regret"] for match in server.results()]


@pytest.mark.parametrize("seat", SEATS)
def test_a_cpp_starter_is_the_file_that_is_built_here(seat, tmp_path):
    arena(f"new {seat} --lang cpp {tmp_path}")
    assert (tmp_path / "bot.cc").read_text() == (STARTERS / f"cpp/{seat}.cc").read_text()


def test_nothing_is_overwritten_or_half_written(tmp_path):
    mine = tmp_path / "CMakeLists.txt"
    mine.write_text("mine")
    assert "CMakeLists.txt' exists already" in refusal(f"new learner --lang cpp {tmp_path}")
    assert list(tmp_path.iterdir()) == [mine]
    assert "cannot make the folder" in refusal(f"new learner {mine}")
    assert mine.read_text() == "mine"


def test_a_wrong_word_gets_the_choices(tmp_path):
    assert "learner, adversary" in refusal(f"new referee {tmp_path}")
    assert "python, cpp" in refusal(f"new learner --lang r {tmp_path}")


def test_the_sdk_and_the_program_have_one_version():
    project = (ROOT / "client/python/pyproject.toml").read_text()
    assert f'\nversion = "{arena("--version").split()[1]}"\n' in project
