"""Bots that speak JSON lines, and `arena check`."""

import re
import sys

import pytest
from harness import ROOT, arena, refusal, result_of, start

PAGE = (ROOT / "docs/any-language.md").read_text()
CLOCKS = "--startup-time 1.5s --move-time 10ms --bank 0.3s"
LOOP = """
import json, sys, time
for line in map(json.loads, sys.stdin):
    if line["type"] == "start": lanes = line["game"]["settings"]["lanes"]
    if line["type"] == "act":
        round, move = line["round"], [0] * lanes
        {}
        print(json.dumps(move), flush={})
"""


def script(tmp_path, code, interpreter=sys.executable):
    (tmp_path / "bot.txt").write_text(code)
    return f"-- {interpreter} {tmp_path}/bot.txt"


def documented(language):
    return re.search(f"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def test_the_documented_learner_learns_alike_here_and_there(server, tmp_path):
    bot = script(tmp_path, documented("python"))
    game = f"--as learner --rounds 1000 --lanes 3 --seed 1 --json {bot}"
    here = result_of(start(f"match --adversary constant {game}"))
    assert here["mean_regret"] < 150
    there = result_of(start(f"play --server {server.address} --against constant {game}"))
    assert (there["learner"], there["lanes"]) == ("bot.txt", here["lanes"])
    report = arena(f"check --as learner {bot}")
    assert re.search("ok +plays several lanes", report)
    assert re.search("cannot +routes", report)


def test_the_documented_shell_adversary_plays(server, tmp_path):
    bot = script(tmp_path, documented("bash"), "sh")
    game = "--space arms:n=2 --rounds 100 --oblivious"
    match = result_of(server.play(f"--as adversary --against fixed:arm=1 {game} {bot}"))
    assert match["mean_regret"] == 50


@pytest.mark.parametrize(
    ("fault", "flush", "words"),
    [
        ("time.sleep(0.1)", True, "too slow"),
        ("time.sleep(60)", True, "round 1, .*too slow"),
        ("if round == 2: sys.exit(3)", True, "round 2, .*exited with status 3"),
        ("print('thinking...')", True, r"'thinking...' is not JSON"),
        ("print()", True, "a blank line"),
        ("pass", False, "flush the output"),
        ("move = [float('nan')]", True, "NaN"),
        ("move = [0.5]", True, "whole numbers"),
        ("move = [0]", True, "each of 4 lanes"),
        ("if round == 500: move = [99]", True, "round 500, lane 0 .*no arm 99"),
    ],
)
def test_check_names_the_fault(tmp_path, monkeypatch, fault, flush, words):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    process = start(f"check --as learner {CLOCKS} {script(tmp_path, LOOP.format(fault, flush))}")
    out, _ = process.communicate()
    assert process.returncode == 1
    assert re.search(f"FAILED .*{words}", out), out


def test_a_failing_program_forfeits_on_a_server_and_gets_its_result(server, tmp_path):
    bot = script(tmp_path, LOOP.format("if round == 3: print('oops')", True))
    process = server.play(f"--as learner --against constant --record {bot}")
    out, err = process.communicate()
    assert '"ending":"learner_forfeit"' in out
    assert re.search("round 3, .*'oops' is not JSON", err)


def test_the_last_line_arrives_whole_though_it_exceeds_the_pipe_buffer(tmp_path):
    epilogue = "print(line['round'], len(line['cost']), file=sys.stderr)"
    bot = script(tmp_path, documented("python") + epilogue)
    game = "--feedback full --lanes 4096 --rounds 2"
    process = start(f"match --as learner --adversary bernoulli {game} {bot}")
    assert (process.communicate()[1], process.returncode) == ("2 4096\n", 0)


@pytest.mark.parametrize("seat", ["--adversary constant", "--as adversary -- true"])
def test_two_flags_cannot_fill_the_adversarys_seat(seat):
    assert "fill the same seat" in refusal(f"match --learner exp3 --adversary-command true {seat}")


def test_lines_may_end_in_crlf(tmp_path):
    bot = script(tmp_path, LOOP.format(r"sys.stdout.reconfigure(newline='\r\n')", True))
    match = result_of(start(f"match --as learner --adversary constant --rounds 5 --json {bot}"))
    assert match["ending"] == "completed"


def test_a_program_may_decline_or_be_missing(server, tmp_path):
    bot = script(tmp_path, LOOP.format("move = {'decline': 'not today'}", True))
    assert "not today" in refusal(f"match --as learner --adversary constant {bot}")
    play = f"play --server {server.address} --as learner --against constant"
    assert "declined the game: not today" in refusal(f"{play} {bot}")
    assert "declined every game" in refusal(f"check --as learner {bot}")
    assert "No such file" in refusal("check --as learner -- ./absent")


@pytest.mark.parametrize("seat", ["learner", "adversary"])
def test_a_script_for_the_sdk_passes_every_check(tmp_path, seat):
    code = """
import numpy as np
import bandit_arena as ba
class Learner(ba.Learner):
    def act(self): print("noise", end=""); return self.game.example_decision
    def observe(self, feedback):
        if feedback.parts is not None: assert np.isclose(feedback.parts.sum(), feedback.loss)
        if self.game.feedback == "full": assert feedback.gradient[self.act()] == feedback.loss
class Adversary(ba.Adversary):
    def act(self): return self.game.example_cost
    def observe(self, decision): assert np.ndim(decision) == np.ndim(self.game.example_decision)
ba.play(Learner, against=Adversary)
"""
    report = arena(f"check --as {seat} {script(tmp_path, code)}")
    assert len(re.findall("^ok ", report, re.MULTILINE)) == 11, report


def test_a_programs_arguments_reach_it_as_they_were_typed(tmp_path):
    bot = script(tmp_path, f'printf "<%s>" "$@" >{tmp_path}/words', "sh")
    refusal(f"match --as learner --adversary constant {bot} '[64,64]' '[]' '' -x")
    assert (tmp_path / "words").read_text() == "<[64,64]><[]><><-x>"
