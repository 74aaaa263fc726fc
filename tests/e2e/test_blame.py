"""No fault of the server becomes a grade."""

import os
import resource
import signal
import time
from pathlib import Path

import pytest
from competition import GAME, Contest, await_file, moment, shell_bot
from harness import Server, opens_sqlite, output_of, refusal, result

LANE_COUNT = 16
FINAL = '[[phases]]\nkind = "final"\ncloses = {}\n'
SHORT_GAME = GAME.replace("1000", "40")


def make_paused_bot(directory, team):
    """In round 30 it creates the file `team`, and waits for the file `resume`."""
    wait = f"until [ -e {directory}/resume ]; do sleep 0.1; done"
    return shell_bot(LANE_COUNT, f'[ $round != 30 ] || {{ touch "{directory}/{team}"; {wait}; }}')


def sleep_until(wall_time):
    time.sleep(max(0, wall_time - time.time()))


@pytest.mark.timeout(180)
def test_a_stall_is_logged_and_charged_to_nobody(tmp_path):
    stall_seconds = int(os.environ.get("ARENA_STALL_SECONDS", "9"))
    game = SHORT_GAME.replace('move_time = "30s"', 'move_time = "8s"\nbank = "0s"')
    teams = [f"team {i}" for i in range(20)]
    with Contest(tmp_path, game + FINAL.format(moment(3600)), teams) as contest:
        bots = [contest.start(team, make_paused_bot(tmp_path, team)) for team in teams]
        for team in teams:
            await_file(tmp_path / team)
        contest.server.process.send_signal(signal.SIGSTOP)
        (tmp_path / "resume").touch()
        time.sleep(stall_seconds)
        contest.server.process.send_signal(signal.SIGCONT)
        for bot in bots:
            output_of(bot)
        rows = contest.standings().values()
        assert [(row["state"], row["forfeits"], row["entries"]) for row in rows] == [
            ("ranked", "0", "1")
        ] * len(teams)
        contest.server.await_log(f"stalled for {stall_seconds}.")


@opens_sqlite
def test_a_result_lost_to_a_full_disk_is_incomplete_before_and_after_a_restart(tmp_path):
    deadline = time.time() + 5
    with Contest(tmp_path, SHORT_GAME + FINAL.format(moment(5))) as contest:
        bot = contest.start("red", make_paused_bot(tmp_path, "red"))
        await_file(tmp_path / "red")
        server_id, unlimited = contest.server.process.pid, resource.RLIM_INFINITY
        resource.prlimit(server_id, resource.RLIMIT_FSIZE, (1, unlimited))
        (tmp_path / "resume").touch()
        sleep_until(deadline)
        bot.communicate()
        assert "can still change" in refusal(f"competition standings {contest.admin}")

        resource.prlimit(server_id, resource.RLIMIT_FSIZE, (unlimited, unlimited))
        before = contest.standings()
        assert (before["red"]["state"], before["red"]["phase_state"]) == ("incomplete", "closed")
        contest.restart()
        assert contest.standings() == before


def test_no_standings_are_exported_while_a_team_plays_past_the_deadline(tmp_path):
    deadline = time.time() + 5
    with Contest(tmp_path, SHORT_GAME + FINAL.format(moment(5))) as contest:
        bot = contest.start("red", make_paused_bot(tmp_path, "red"))
        await_file(tmp_path / "red")
        sleep_until(deadline)
        assert "still playing: 'red'" in refusal(f"competition standings {contest.admin}")
        (tmp_path / "resume").touch()
        output_of(bot)
        red = contest.standings()["red"]
        assert (red["state"], red["forfeits"], red["phase_state"]) == ("ranked", "0", "closed")


def test_a_jump_of_the_wall_clock_neither_closes_nor_unseals_a_final(tmp_path, monkeypatch):
    offset_file = tmp_path / "clock-offset"
    offset_file.write_text("+0")
    with monkeypatch.context() as patch:
        patch.setenv(
            "LD_PRELOAD", str(next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1")))
        )
        patch.setenv("FAKETIME_TIMESTAMP_FILE", str(offset_file))
        patch.setenv("FAKETIME_NO_CACHE", "1")
        patch.setenv("FAKETIME_DONT_FAKE_MONOTONIC", "1")
        patch.setenv("FAKETIME_FORCE_MONOTONIC_FIX", "0")
        patch.setenv("ASAN_OPTIONS", "verify_asan_link_order=0", prepend=":")
        contest = Contest(tmp_path, SHORT_GAME + FINAL.format(moment(3600)))
    with contest:
        contest.enter("red", "--learner exp3")
        offset_file.write_text("+2h")
        assert result(f"results --invite {contest.invite('red')}")[0]["fixture"]["sealed"]
        contest.enter("blue", "--learner exp3")
        contest.server.await_log("the wall clock has jumped, and is now +7200 s")


def test_a_closed_phase_stays_closed_until_the_host_extends_it(tmp_path):
    with Contest(tmp_path, SHORT_GAME + FINAL.format(moment(3600))) as contest:
        contest.enter("red", "--learner exp3")
        assert contest.standings()["red"]["phase_state"] == "open"
        for seconds, state in [(-60, "closed"), (-30, "closed"), (3600, "open")]:
            contest.restart(SHORT_GAME + FINAL.format(moment(seconds)))
            assert contest.standings()["red"]["phase_state"] == state
        assert "its new deadline reopens it" in contest.server.log.read_text()


def test_a_competitions_data_stays_sealed_without_the_competition_flag(tmp_path):
    with Contest(tmp_path, SHORT_GAME + FINAL.format(moment(3600))) as contest:
        contest.enter("red", "--learner exp3")
    with Server(tmp_path, f"--listen unix:{tmp_path}/socket") as server:
        assert refusal(f"results --server {server.address}")
        match = result(f"results --invite {contest.invite('red')}")[0]
        assert (match["mean_regret"], match["fixture"]["sealed"]) == (None, True)
