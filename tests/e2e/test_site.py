"""The site and its API. With SCREENSHOTS=FOLDER, every page that is opened is also saved there."""

import contextlib
import email.utils
import http.client
import json
import os
import re
import sqlite3
import sys
import time
import urllib.error
import urllib.request

import pytest
from browser import browser, texts
from competition import GAME, Contest, moment
from harness import Server, opens_sqlite, output_of, result, result_of

WEB = "--web 127.0.0.1:0"
NAMES = [
    "<img src=x onerror=alert(1)>",
    "\"Quotes\" & 'more'",
    "=SUM(A1:A9)",
    "Équipe Zoë",
    "🎰 Bandits",
]
MARKS = '[marks]\nlearners = ["exp3ix", "uniform"]\nadversaries = ["best-response"]\n'
RANKED = '[[phases]]\nkind = "ranked"\n'
STALLING_BOT = """
import time
import bandit_arena as ba
class Bot(ba.Learner):
    played = 0
    def act(self):
        self.played += 1
        if self.played > 500:
            time.sleep(60)
        return 0
ba.play(Bot)
"""


def until(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


class Site:
    def __init__(self, server):
        self.url = until(lambda: re.findall(r"site is at (\S+)", server.log.read_text()))[-1]

    def text(self, path):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with direct.open(self.url + path) as reply:
                assert "default-src 'none'" in reply.headers["Content-Security-Policy"]
                return reply.read().decode()
        except urllib.error.HTTPError as error:
            return str(error.code)

    def api(self, path):
        return json.loads(self.text(f"api/{path}"))

    def recent(self, count):
        until(lambda: len(self.api("matches")["matches"]) == count)
        return self.api("matches")["matches"]

    def everything(self):
        """Every reply that a spectator can find."""
        paths = ["competition", "leaderboard", "teams", "matches", "running", "league/0"]
        paths += [f"teams/{team['id']}" for team in self.api("teams")["teams"]]
        for match in self.api("matches")["matches"] + self.api("running")["matches"]:
            paths += [f"matches/{match['id']}", f"links/{match['id']}"]
        return "\n".join(self.text(f"api/{path}") for path in paths)

    def open(self, driver, page, awaited="#page *"):
        driver.get(f"{self.url}#/{page}")
        until(lambda: texts(driver, f'[data-hash="#/{page}"]') and texts(driver, awaited))
        for width in (390, 1280):
            size = {"width": width, "height": 1500, "deviceScaleFactor": 1, "mobile": False}
            driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
            until(lambda: driver.execute_script("return document.body.scrollWidth <= innerWidth"))
            if folder := os.environ.get("SCREENSHOTS"):
                time.sleep(0.3)
                driver.save_screenshot(f"{folder}/{width}-{page.replace('/', '-')[:12]}.png")


def hosted(folder, toml, **options):
    folder.mkdir(exist_ok=True)
    return Contest(folder, toml, web=WEB, **options)


def restarted(contest, toml):
    contest.server.log.unlink()  # It holds the old port.
    contest.restart(toml)
    return Site(contest.server)


def test_nothing_depends_on_the_costs_of_a_running_match(tmp_path):
    def seen(folder, costs):
        toml = GAME.replace("best=0.2,rest=0.8", costs) + RANKED
        with hosted(folder, toml, flags="--drain 0") as contest:
            site = Site(contest.server)
            (folder / "bot.py").write_text(STALLING_BOT)
            bot = contest.start("red", f"--as learner -- {sys.executable} {folder}/bot.py")
            until(lambda: '"rounds_played":500' in site.text("api/running"))
            until(lambda: '"team":"' in site.text("api/leaderboard"))
            (match,) = site.api("running")["matches"]
            replies = site.everything() + site.text("") + site.text("site.js")
            with browser() as driver:
                for page in ("boards", "heat", "teams", "rules", "matches/"):
                    site.open(driver, page)
                    replies += driver.page_source
            assert "Round 500 of 1,000" in replies
            metrics = re.sub(r"arena_commit_seconds_(sum|bucket).*", "", site.text("metrics"))
            bot.terminate()
            bot.communicate()
        return replies.replace(match["id"], "ID") + metrics

    assert seen(tmp_path / "a", "best=0.01,rest=0.02") == seen(tmp_path / "b", "best=0.5,rest=0.99")


def test_a_hidden_phase_and_its_panel_wait_until_they_close(tmp_path):
    final = f'[[phases]]\nkind = "final"\ncloses = {moment(3600)}\n'
    with hosted(tmp_path, GAME + final) as contest:
        contest.enter("red", "--learner exp3ix")
        site = Site(contest.server)
        assert site.recent(1)[0]["sealed"]
        assert site.api("leaderboard") == {"boards": []}
        assert not re.search("regret|curve|score|best=", site.everything())

        closed = GAME + f'[[phases]]\nkind = "final"\ncloses = {moment(-2)}\n'
        site = restarted(
            contest, closed + f'[[phases]]\nkind = "practice"\nopens = {moment(3600)}\n'
        )
        (row,) = site.api("leaderboard")["boards"][0]["rows"]
        assert row["score"] == pytest.approx(float(contest.standings()["red"]["score"]))
        assert "best=" not in site.everything()
        assert "best=0.2" in restarted(contest, closed).everything()


def test_league_opponents_cannot_be_paired_until_the_phase_closes(tmp_path):
    league = GAME + RANKED + 'league = true\nleague_wait = "4s"\n'
    with hosted(tmp_path, league) as contest:
        blue = contest.start("blue", "--adversary bernoulli:best=0.125")
        contest.enter("red", "--learner exp3ix")
        output_of(blue)
        site = Site(contest.server)
        match = site.recent(3)[0]
        assert match["kind"] == "league"
        assert match["learner"] == match["adversary"] == {"bot": "anonymous", "team": None}
        assert site.everything().count(match["id"]) == 2  # In the list, and on its own page.
        assert "best=" not in site.everything()
        assert site.text("api/league/0") == "404"

        site = restarted(contest, league + f"closes = {moment(-2)}\n")
        (cell,) = site.api("league/0")["rows"][0]["cells"]
        assert (cell["opponent"], cell["match"]) == ("blue", match["id"])
        with browser() as driver:
            site.open(driver, "heat/0")
            assert texts(driver, ".card:last-child th")[1:] == ["blue"]


def test_a_private_practice_match_keeps_its_settings(tmp_path):
    (tmp_path / "private.csv").write_text("from,to,time\na,b,1\nb,c,1\na,c,3\n")
    with hosted(tmp_path, GAME + RANKED) as contest:
        play = f"play --invite {contest.invite('red')} --rounds 50 --record --seed 987654321"
        result(f"{play} --learner exp3 --against bernoulli:best=0.125")
        space = f"paths:file={tmp_path}/private.csv,from=a,to=c"
        match = result(f"{play} --learner uniform --against best-response --space {space}")
        site = Site(contest.server)
        site.recent(2)
        assert not re.search("987654321|best=|private", site.everything())
        assert site.text(f"api/links/{match['id']}") == "404"


def test_pages_keep_names_as_text_and_update_live(tmp_path):
    with hosted(tmp_path, GAME + MARKS + RANKED, teams=NAMES) as contest, browser() as driver:
        site = Site(contest.server)
        site.open(driver, "boards")
        for name, bot in zip(
            NAMES, ["exp3ix", "exp3", "tsallis-inf", "fixed", "exp3p"], strict=True
        ):
            (match,) = contest.enter(name, f"--learner {bot}")
        contest.enter(NAMES[3], "--adversary switching")
        until(lambda: len(texts(driver, ".board a")) == len(NAMES) + 1)
        site.open(driver, "boards/0")
        ranking = [row["name"] for row in contest.standings().values() if row["team"]]
        assert texts(driver, ".card:first-child .board a") == [n.lstrip("'") for n in ranking]

        for page in ("heat", "teams", "matches"):
            site.open(driver, page)
            assert set(NAMES) <= set(texts(driver, "bdi"))
            assert texts(driver, "img") == []
        for team in site.api("teams")["teams"][:2]:
            site.open(driver, f"teams/{team['id']}")
            assert texts(driver, "h2") == [team["name"]]
        site.open(driver, f"matches/{match['id']}", "canvas")
        assert texts(driver, "h2") == [f"{NAMES[-1]} v the panel"]
        site.open(driver, "rules")
        assert "1,000 rounds" in texts(driver, "main")[0]
        site.open(driver, "connect")
        assert "--ranked" in texts(driver, "pre")[0]
        driver.get("about:blank")


def test_without_a_competition_it_shows_matches_and_the_links_used(tmp_path):
    with Server(tmp_path, web=WEB) as server, browser() as driver:
        game = "--space grid:rows=4,cols=5 --rounds 300 --lanes 2 --record"
        match = result_of(server.play(f"--learner uniform --against best-response {game}"))
        site = Site(server)
        assert site.recent(1)[0]["mean_regret"] == match["mean_regret"]
        site.open(driver, "", ".matches a")
        site.open(driver, f"matches/{match['id']}", ".map")
        links = site.api(f"links/{match['id']}")["links"]
        assert len(texts(driver, ".map line")) == len(links) == 31
        assert sum(link["share"] for link in links) == pytest.approx(7)  # Links on each route.
        assert sum(link["share"] for link in links if link["tail"] == "(0,0)") == pytest.approx(1)

        (tmp_path / "roads.csv").write_text("from,to,time\n<b>,x,1\n<b>,y,1\nx,z,1\ny,z,1\n")
        game = f"--space paths:file={tmp_path}/roads.csv,from=<b>,to=z --rounds 50 --record"
        match = result_of(server.play(f"--learner uniform --against best-response {game}"))
        site.open(driver, f"matches/{match['id']}", ".map")
        assert sorted(texts(driver, ".map circle")) == ["<b>", "x", "y", "z"]
        assert site.text("api/matches/none") == site.text("report.html") == "404"


def test_replies_have_a_date_and_the_absolute_form_is_accepted(tmp_path):
    with Server(tmp_path, web=WEB) as server:
        url = Site(server).url
        for target, expected_status in [
            (f"{url}api/matches?a=/b", 200),
            (f"{url.upper()[:-1]}?a=/b", 200),
            (f"{url}absent", 404),
        ]:
            connection = http.client.HTTPConnection(url.split("/")[2])
            connection.request("GET", target)
            with connection.getresponse() as response:
                assert response.status == expected_status
                date = email.utils.parsedate_to_datetime(response.headers["Date"])
                assert email.utils.format_datetime(date, usegmt=True) == response.headers["Date"]
                assert abs(date.timestamp() - time.time()) < 600


@opens_sqlite
def test_the_site_recovers_from_read_errors(tmp_path):
    match_flags = "--learner uniform --against best-response --space grid:rows=2,cols=2 --rounds 9"
    with (
        Server(tmp_path, web=WEB) as server,
        contextlib.closing(sqlite3.connect(tmp_path / "arena-data/arena.db")) as database,
    ):
        site = Site(server)
        match_id = result_of(server.play(f"{match_flags} --record"))["id"]
        site.recent(1)

        transcript = tmp_path / f"arena-data/transcripts/{match_id}.transcript"
        transcript.rename(tmp_path / "moved")
        until(lambda: site.text(f"api/links/{match_id}") == "500")
        (tmp_path / "moved").rename(transcript)

        with database:
            ((stored,),) = database.execute("SELECT result FROM matches")
            database.execute("UPDATE matches SET result = '!'")
        result_of(server.play(match_flags))
        server.await_log("cannot list matches")
        with database:
            database.execute("UPDATE matches SET result = ? WHERE id = ?", (stored, match_id))

        assert site.recent(2)[1]["id"] == match_id
        until(lambda: "share" in site.text(f"api/links/{match_id}"))
