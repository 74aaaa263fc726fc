"""No team can harm another, and a team has one identity."""

import contextlib
import json
import shutil
import unicodedata

import grpc
import pytest
from competition import GAME, Contest, moment
from harness import Server, arena, new_room, output_of, refusal, result, start
from stock_client import Seat

RANKED = GAME + '[[phases]]\nkind = "ranked"\nentries = 2\n'
FINAL = GAME + f'[[phases]]\nkind = "final"\ncloses = {moment(3600)}\n'


def read_invite(contest, team):
    return json.loads(contest.invite(team).read_text())


def join_practice(invite, **settings):
    settings = {"space": {"text": "arms:n=2"}, "rounds": 10} | settings
    return Seat(invite, "learner", against={"text": "bernoulli"}, settings=settings)


def fill_quota(stack, invite, lane_counts):
    """Opens idle practice matches of each size until the server refuses one."""
    for lane_count in lane_counts:
        with contextlib.suppress(grpc.RpcError):
            while True:
                seat = join_practice(invite, lanes=lane_count)
                stack.callback(seat.close)
                seat.expect("start")


@pytest.mark.parametrize(
    ("limits", "lane_counts"),
    [
        ("--limit memory=64 --limit team-memory=32", [4096, 512, 64, 8]),
        ("--limit matches=8 --limit team-matches=4", [1]),
        ("--limit streams=8 --limit team-streams=4", [1]),
    ],
    ids=["memory", "matches", "streams"],
)
def test_practice_cannot_take_the_capacity_of_a_final(tmp_path, limits, lane_counts):
    teams = ("red", "blue", "green")
    with Contest(tmp_path, FINAL, teams, limits) as contest, contextlib.ExitStack() as stack:
        for team in teams[:2]:
            fill_quota(stack, read_invite(contest, team), lane_counts)
        for team in ("green", "red"):
            (match,) = contest.enter(team, "--learner exp3")
            assert match["ending"] == "completed"
        assert "refused" not in contest.server.log.read_text()


def test_a_final_that_is_refused_for_capacity_is_logged_and_excused(tmp_path):
    with Contest(tmp_path, RANKED, flags="--limit matches=0") as contest:
        bot = contest.start("red", "--learner exp3")
        contest.server.await_log("was refused, at no cost to its entry")
        bot.kill()
        bot.communicate()
        contest.restart(RANKED + f"closes = {moment(-1)}\n")
        assert contest.standings()["red"]["state"] == "incomplete"


def test_results_count_against_the_stored_quota(tmp_path):
    with Contest(tmp_path, FINAL, flags="--limit team-stored=1") as contest:
        play = "play --learner uniform --against bernoulli --rounds 1 --lanes 65536 --invite"
        arena(f"{play} {contest.invite('red')}")
        contest.restart()
        assert "--limit team-stored" in refusal(f"{play} {contest.invite('red')}")
        arena(f"{play} {contest.invite('blue')}")
        assert contest.enter("red", "--learner exp3")[0]["ending"] == "completed"


def test_a_team_past_its_stored_quota_is_not_excused_and_blocks_no_opponent(tmp_path):
    league = GAME + '[[phases]]\nkind = "ranked"\nleague = true\nleague_wait = "30s"\n'
    with Contest(tmp_path, league, flags="--limit team-stored=1") as contest:
        blue = contest.start("blue", "--adversary bernoulli")
        next(line for line in blue.stderr if "waiting for an opponent" in line)
        play = f"play --invite {contest.invite('blue')} --learner uniform"
        arena(f"{play} --against bernoulli --rounds 1 --lanes 65536")
        assert "--limit team-stored" in refusal(f"{play} --ranked")
        red = contest.start("red", "--learner exp3")
        league_match = next(line for line in red.stdout if '"kind":"league"' in line)
        assert json.loads(league_match)["ending"] == "completed"
        for bot in (red, blue):
            bot.kill()
            bot.communicate()
        assert "excused" not in contest.server.log.read_text()


@pytest.mark.parametrize("verb", ["revoke", "disqualify", "add"])
def test_the_host_ends_what_a_team_has_open(tmp_path, verb):
    with Contest(tmp_path, RANKED) as contest, contextlib.ExitStack() as stack:
        red, blue = read_invite(contest, "red"), read_invite(contest, "blue")
        playing, other = join_practice(red), join_practice(blue, rounds=1)
        waiting = Seat(red, "learner", room=new_room())
        for seat, event in [(playing, "start"), (other, "start"), (waiting, "waiting")]:
            stack.callback(seat.close)
            seat.expect(event)
        contest.host(verb, "red")
        assert "access" in playing.expect("result").interruption
        denied = (grpc.StatusCode.UNAUTHENTICATED, grpc.StatusCode.PERMISSION_DENIED)
        assert waiting.refusal().code() in denied
        other.move(1, indices=[0])
        other.expect("observation")


def test_a_new_invite_replaces_a_leaked_one(tmp_path):
    with Contest(tmp_path, RANKED) as contest:
        leaked = shutil.copy(contest.invite("red"), tmp_path / "leaked")
        contest.host("add", "red")
        assert "revoked" in refusal(f"results --invite {leaked}")
        contest.enter("red", "--learner exp3")


def test_a_team_has_one_identity_in_every_spelling(tmp_path):
    with Contest(tmp_path, FINAL, ("Green", "Café")) as contest:
        assert "it is the team 'Green'" in refusal(f"competition add green {contest.admin}")
        contest.enter("Café", "--learner exp3")
        respelt = unicodedata.normalize("NFD", "CAFÉ")
        (tmp_path / "roster.csv").write_text(f"team\nGreen\n{respelt}\n", "utf-8")
        contest.restart()
        second_entry = f"play --invite {contest.invite(respelt)} --ranked --learner exp3"
        assert "used all 1" in refusal(second_entry)
        contest.host("disqualify", "café")
        assert contest.standings() == {}


def test_a_team_that_leaves_the_roster_leaves_the_boards_until_it_returns(tmp_path):
    with Contest(tmp_path, RANKED) as contest:
        contest.host("add", "guest", "--out", tmp_path / "guest")
        arena(f"play --invite {tmp_path}/guest --ranked --learner exp3")
        contest.enter("blue", "--learner exp3")
        before, blue = contest.standings(), contest.invite("blue")

        (tmp_path / "roster.csv").write_text("team\nred\n")
        contest.restart()
        assert list(contest.standings()) == ["guest"]
        assert "removed from the roster" in refusal(f"play --invite {blue} --ranked --learner exp3")

        (tmp_path / "roster.csv").write_text("team\nred\nblue\n")
        contest.restart()
        assert contest.standings() == before


def test_another_team_records_an_adversary_only_with_its_consent(tmp_path):
    with Server(tmp_path, "--listen 127.0.0.1:0 --plaintext"):
        admin = f"--invite {tmp_path}/arena-data/admin.invite"
        for team in ("red", "blue"):
            arena(f"tokens issue {team} --out {tmp_path}/{team} {admin}")
        learner = f"play --invite {tmp_path}/red --learner exp3 --rounds 10 --record --room"
        for consent in ("", "--record"):
            room = new_room()
            adversary = start(
                f"play --invite {tmp_path}/blue --adversary bernoulli --room {room} {consent}"
            )
            assert room in adversary.stderr.readline()
            if consent:
                assert result(f"{learner} {room}")["transcript_hash"]
            else:
                assert "the adversary must ask for --record too" in refusal(f"{learner} {room}")
                assert not result(f"{learner} {room}".replace("--record", ""))["transcript_hash"]
            output_of(adversary)
