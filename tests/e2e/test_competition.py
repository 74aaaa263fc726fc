import math
import statistics
import sys
import time

import bandit_arena as ba
import pytest
from competition import GAME, Contest, moment
from harness import Server, arena, output_of, refusal, result

RANKED = GAME + '[[phases]]\nkind = "ranked"\nentries = 2\n'
SCRIPT = """
import bandit_arena as ba
class Bot(ba.Learner):
    played = 0
    def act(self):
        self.played += 1
        return {}
ba.play(Bot)
"""


def program(folder, move):
    (folder / "bot.py").write_text(SCRIPT.format(move))
    return f"--as learner -- {sys.executable} {folder}/bot.py"


def failure(process):
    _, err = process.communicate()
    assert process.returncode == 1, err
    return err


def test_the_file_that_init_writes_runs_as_it_is(tmp_path):
    arena(f"competition init {tmp_path}")
    assert "5.0 minutes" in arena(f"competition check {tmp_path}/competition.toml")
    assert "already exists" in refusal(f"competition init {tmp_path}")
    with Server(tmp_path, "--listen 127.0.0.1:0 --competition competition.toml"):
        (invite,) = (tmp_path / "arena-data/invites").glob("red-*")
        assert result(f"play --invite {invite} --ranked --learner exp3")["ending"] == "completed"
        standings = f"competition standings --invite {tmp_path}/arena-data/admin.invite"
        while arena(standings).count(",mark,,,,,") or arena(standings).count(",mark,") < 6:
            time.sleep(0.1)


def test_a_learner_scores_its_worst_member_and_its_latest_entry(tmp_path):
    with Contest(tmp_path, RANKED) as contest:
        contest.enter("blue", "--learner exp3")
        contest.enter("red", "--learner exp3ix")
        assert contest.standings()["red"]["rank"] == "1"
        (match,) = contest.enter("red", "--learner fixed")
        assert "used all 2" in failure(contest.start("red", "--learner exp3ix"))
        before = contest.standings()
        contest.restart()
        assert contest.standings() == before

    members = match["fixture"]["lane_members"]
    assert (match["seed"], sorted(members)) == (None, [0] * 8 + [1] * 8)
    means = [
        statistics.mean(
            lane["regret"] for lane, m in zip(match["lanes"], members, strict=True) if m == member
        )
        for member in (0, 1)
    ]
    assert (before["red"]["rank"], before["red"]["bot"]) == ("2", "fixed")
    assert float(before["red"]["score"]) == pytest.approx(max(means) / math.sqrt(1000))


def test_a_failed_qualifier_is_free_and_a_later_forfeit_counts(tmp_path):
    with Contest(tmp_path, RANKED.replace("entries = 2", "entries = 1")) as contest:
        for _ in range(2):
            assert "did not qualify" in failure(contest.start("red", program(tmp_path, "99")))
        assert contest.standings() == {}
        contest.enter("red", program(tmp_path, "99 if self.played > 100 else self.played % 4"))
        contest.enter("blue", "--learner uniform")
        red = contest.standings()["red"]
        assert (red["rank"], red["forfeits"]) == ("2", "1")
        assert float(red["score"]) > 900 / math.sqrt(1000)


def test_a_final_is_sealed_until_it_closes(tmp_path):
    final = GAME + '[[phases]]\nkind = "final"\ncloses = {}\n'
    with Contest(tmp_path, final.format(moment(3600))) as contest:
        (match,) = contest.enter("red", "--adversary best-response")
        assert (match["mean_regret"], match["lanes"], match["fixture"]["sealed"]) == (
            None,
            [],
            True,
        )
        red = f"--invite {contest.invite('red')}"
        export = f"export {match['id']} --out {tmp_path}/t {red}"
        assert result(f"results {red}")[0] == match | {"bot_seed": None}
        assert "sealed" in refusal(export)
        assert "used all 1" in failure(contest.start("red", "--adversary bernoulli"))

        contest.restart(final.format(moment(-1)))
        assert "has closed" in failure(contest.start("blue", "--learner exp3"))
        arena(export)
        assert len(result(f"verify {tmp_path}/t")["lanes"]) == 16
        assert result(f"results {red}")[0]["mean_regret"] > 0


class Cycle(ba.BatchLearner):
    """Makes an illegal move once it has made `good` moves."""

    def __init__(self, good=math.inf):
        self.good, self.played = good, 0

    def act(self):
        self.played += 1
        return [self.played % 4 if self.played <= self.good else 99] * self.game.lanes


def test_python_enters_as_the_command_does(tmp_path):
    with Contest(tmp_path, RANKED) as contest:
        red = contest.invite("red")
        with pytest.raises(ba.Forfeited, match="did not qualify"):
            ba.enter(Cycle(good=5), invite=red)
        (forfeit,) = ba.enter(Cycle(good=50), invite=red)
        assert [each.round for each in forfeit.forfeits] == [51]
        (match,) = ba.enter(Cycle, invite=red, name="second")
        assert (match.kind, match.sealed, len(match.regret)) == ("panel", False, 16)
        assert contest.standings()["red"]["bot"] == "second"
        assert ba.enter(Cycle, invite=red, resume=True) == []
        with pytest.raises(ba.ArenaError, match="used all 2"):
            ba.enter(Cycle, invite=red)


def test_python_outlasts_a_crash_and_shows_no_sealed_score(tmp_path):
    final = GAME + f'[[phases]]\nkind = "final"\ncloses = {moment(3600)}\n'
    crashes = []

    class Unlucky(Cycle):
        def act(self):
            if self.played == 100 and not crashes:
                contest.server.process.kill()
                crashes.append(contest.server.process.communicate())
                contest.restart()
            return super().act()

    with Contest(tmp_path, final) as contest:
        (match,) = ba.enter(Unlucky, invite=contest.invite("red"))
    assert (len(crashes), match.ending, match.sealed) == (1, "completed", True)
    assert all(map(math.isnan, [match.mean_regret, match.learner_score, match.stderr]))
    assert (len(match.regret), len(match.curve.mean_regret)) == (0, 0)
    assert "sealed" in repr(match)


def test_an_opened_phase_is_frozen_unless_it_is_practice(tmp_path):
    serve = f"serve --listen 127.0.0.1:0 --data {tmp_path}/arena-data"
    serve += f" --competition {tmp_path}/competition.toml"
    practice = GAME + '[[phases]]\nkind = "practice"\n'
    with Contest(tmp_path, practice) as contest:
        contest.enter("red", "--learner exp3")
        contest.restart(practice.replace("1000", "500"))
        assert contest.standings() == {}
        contest.restart(RANKED)
        contest.enter("red", "--learner exp3")
    (tmp_path / "competition.toml").write_text(RANKED.replace("best=0.2", "best=0.3"))
    assert "'ranked' has an entry" in refusal(serve)


def test_the_hosts_acts_take_effect_and_are_logged(tmp_path):
    with Contest(tmp_path, RANKED) as contest:
        (match,) = contest.enter("red", "--learner exp3")
        contest.host("void", match["id"], "--reason", "a slow network")
        assert contest.standings()["red"]["state"] == "incomplete"
        contest.enter("red", "--learner exp3")
        contest.host("rename", "red", "=Crimson")
        contest.restart()
        assert [contest.standings()["red"][key] for key in ("name", "entries")] == [
            "'=Crimson",
            "1",
        ]

        contest.host("disqualify", "red")
        assert contest.standings() == {}
        assert "disqualified" in failure(contest.start("red", "--learner exp3"))
        contest.host("revoke", "blue")
        assert "revoked" in failure(contest.start("blue", "--learner exp3"))
        contest.host("add", "green", "--out", f"{tmp_path}/green")
        arena(f"play --invite {tmp_path}/green --ranked --learner exp3")
        assert "admin token" in refusal(f"competition standings --invite {tmp_path}/green")
        acts = [line.split(",")[2] for line in contest.host("log").splitlines()[3:]]
        assert acts == ["void", "rename", "disqualify", "revoke", "add"]


def test_a_league_pairs_whoever_is_there_and_hides_who_it_was(tmp_path):
    league = RANKED + 'league = true\nleague_wait = "3s"\n'
    with Contest(tmp_path, league, teams=("red", "blue", "green", "absent")) as contest:
        bots = [("red", "learner exp3ix"), ("blue", "learner fixed")]
        bots += [("red", "adversary bernoulli"), ("green", "adversary best-response")]
        outputs = [
            output_of(each) for each in [contest.start(team, f"--{bot}") for team, bot in bots]
        ]
        assert [output.count('"kind":"league"') for output in outputs] == [1, 2, 1, 2]
        assert "green" not in outputs[1]
        assert "best-response" not in outputs[1].splitlines()[-1]
        ranks = {team: row["rank"] for team, row in contest.standings(board="league").items()}
        assert ranks == {"red": "1", "blue": "2"}


def test_only_teams_enter_and_none_has_the_hosts_name(tmp_path):
    with Contest(tmp_path, RANKED) as contest:
        assert "not a team" in refusal(f"play {contest.admin} --ranked --learner exp3")
        assert "host's own" in refusal(f"competition add admin {contest.admin}")
    check = f"competition check {tmp_path}/competition.toml"
    assert "2 teams, from 'red' to 'blue'" in arena(check)
    (tmp_path / "roster.csv").write_text("team\nred\nadmin\n")
    assert "host's own" in refusal(check)


@pytest.mark.parametrize("twin", ["red fox", "Red\u00a0Fox", "Red  Fox"])
def test_two_spellings_are_one_team(tmp_path, twin):
    (tmp_path / "roster.csv").write_text(f"team\nRed Fox\nRed Fox\n{twin}\n", "utf-8")
    (tmp_path / "c.toml").write_text(RANKED)
    assert "1 teams, from 'Red Fox'" in arena(f"competition check {tmp_path}/c.toml")


def test_a_match_that_ends_after_the_close_counts(tmp_path):
    final = GAME + f'[[phases]]\nkind = "final"\ncloses = {moment(6)}\n'
    closed = time.time() + 6

    class Late(Cycle):
        def act(self):
            if self.played == 100:
                time.sleep(max(0, closed - time.time()))
            return super().act()

    with Contest(tmp_path, final) as contest:
        (match,) = ba.enter(Late, invite=contest.invite("red"))
        assert (match.ending, contest.standings()["red"]["forfeits"]) == ("completed", "0")


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("rounds", "round", "line 7: there is no key 'round'"),
        ('"best-response"', '"best-reponse"', "line 11, adversaries: there is no adversary"),
        ('"best-response"', '"constant:best=1"', "line 11, adversaries: constant cannot be ranked"),
        ('"uniform"', '"hedge"', "line 12, learners: hedge cannot play"),
        ('"ranked"', '"final"', "line 13, phases: a final has one entry"),
        (
            "entries = 2",
            "closes = 2030-01-01T00:00:00",
            "line 15, closes: this must be a date, time and offset",
        ),
        ('"arms:n=4"', '"ball:d=2"\nfeedback = "bandit"', "use one-bit"),
    ],
)
def test_a_mistake_gets_its_line(tmp_path, right, wrong, words):
    (tmp_path / "roster.csv").write_text("team\nred\n")
    (tmp_path / "c.toml").write_text(RANKED.replace(right, wrong))
    assert words in refusal(f"competition check {tmp_path}/c.toml")
