"""Sealed phases, with the starters' images."""

import re
import shutil
import signal
import time

import pytest
from competition import GAME, Contest, moment
from harness import Worker, arena, refusal, result, wait_for
from images import docker

CHATTY = """
import bandit_arena as ba

class Chatty(ba.Learner):
    def start(self, game, rng):
        print(f"\\033[31mplaying {game.rounds} rounds")

    def act(self):
        return 0

ba.enter(Chatty, invite="left-on-the-teams-laptop")
"""


def final(seconds):
    phase = f'kind = "final"\nsealed = true\nleague = true\ncloses = {moment(seconds)}\n'
    return f"{GAME.replace('rounds = 1000', 'rounds = 200')}[[phases]]\n{phase}"


@pytest.fixture(scope="module")
def finalists(python_bot_image, cpp_bot_image):
    return python_bot_image("learner"), cpp_bot_image("adversary")


@pytest.fixture(scope="module")
def chatty(python_bot_image):
    return python_bot_image("learner", CHATTY)


def test_a_final_between_a_python_and_a_cpp_image_finishes_and_verifies(tmp_path, finalists):
    python, cpp = finalists
    docker("save", "--output", tmp_path / "blue.tar", cpp)
    with Contest(tmp_path, final(3600)) as contest:
        contest.seal("red", python)
        contest.host("seal", "blue", "--as", "adversary", "--tar", tmp_path / "blue.tar")
        # Its time is up, but it stays sealed until its matches are played.
        contest.restart(final(-1))
        with Worker(tmp_path, docker=True):
            entries = contest.await_sealed_matches()
        assert [entry["image"] for entry in entries] == [
            docker("images", "--quiet", "--no-trunc", image) for image in finalists
        ]
        results = contest.results()
        assert [match["ending"] for match in results] == ["completed"] * 5
        contest.verify_transcripts(tmp_path)
        for board in ("panel", "league"):
            assert contest.standings("learner", board)["red"]["rank"] == "1"
            assert contest.standings("adversary", board)["blue"]["rank"] == "1"
        (league,) = (m for m in results if m["learner_team"] and m["adversary_team"])
        invite = f"--invite {contest.invite('red')}"
        arena(f"export {league['id']} {invite} --out {tmp_path}/league")
        assert re.findall(r"The (\w+)", arena(f"logs {league['id']} {invite}")) == ["learner"]


def test_a_team_reads_its_log_once_that_gives_no_score_away(tmp_path, chatty):
    with Contest(tmp_path, final(3600)) as contest, Worker(tmp_path, docker=True):
        contest.seal("red", chatty)
        contest.await_sealed_matches()
        red, blue = (f"--invite {contest.invite(team)}" for team in ("red", "blue"))
        ids = {match["rounds"]: match["id"] for match in result(f"results {red}")}
        qualifier = arena(f"logs {ids[20]} {red}")
        assert "playing 20 rounds" in qualifier
        assert "\033" not in qualifier
        assert "of yours" in refusal(f"logs {ids[20]} {blue}")
        assert not re.search("playing|status", arena(f"logs {ids[200]} {red}"))
        assert "playing 200 rounds" in arena(f"logs {ids[200]} {contest.admin}")
        contest.restart(final(-1))
        assert "playing 200 rounds" in arena(f"logs {ids[200]} {red}")


def test_a_bot_that_fails_its_qualifier_costs_no_entry(tmp_path, python_bot_image, chatty):
    broken = python_bot_image("learner", "import no_such_module")
    with Contest(tmp_path, final(3600)) as contest, Worker(tmp_path, docker=True):
        contest.seal("red", broken)
        (entry,) = contest.await_sealed_matches()
        assert entry["state"] == "did not qualify"
        log = arena(f"logs {entry['failed_matches']} --invite {contest.invite('red')}")
        assert "exited with status 1" in log
        assert "No module named 'no_such_module'" in log

        contest.seal("red", chatty)
        assert contest.await_sealed_matches()[1]["state"] == "finished"
        (voided,) = (match["id"] for match in contest.results() if match["rounds"] == 200)
        contest.host("void", voided)
        wait_for(lambda: len(contest.results()) == 4)
        contest.await_sealed_matches()
        assert contest.standings()["red"]["state"] == "ranked"


def test_a_worker_that_stalls_or_loses_its_folder_costs_no_bot_its_match(tmp_path, finalists):
    rules = final(3600).replace('move_time = "30s"', 'move_time = "1s"\nbank = "2s"')
    with (
        Contest(tmp_path, rules.replace("rounds = 200", "rounds = 10000")) as contest,
        Worker(tmp_path, docker=True) as worker,
    ):
        shutil.rmtree(tmp_path / "seats")
        contest.seal("blue", finalists[1], "adversary")
        wait_for(lambda: worker.log.read_text().count("is connected") == 2)
        worker.process.send_signal(signal.SIGSTOP)
        time.sleep(4)
        worker.process.send_signal(signal.SIGCONT)
        contest.await_sealed_matches()
        assert [match["ending"] for match in contest.results()] == ["completed"] * 2
