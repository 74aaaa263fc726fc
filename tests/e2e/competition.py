"""A hosted competition, for tests."""

import csv
import io
import json
import shlex
import time
from datetime import UTC, datetime

from harness import Server, arena, output_of, result, start, wait_for

GAME = """
name = "Test"
roster = "roster.csv"
[[games]]
name = "arms"
space = "arms:n=4"
rounds = 1000
lanes = 8
move_time = "30s"
return_time = "1s"
adversaries = ["bernoulli:best=0.2,rest=0.8", "best-response"]
learners = ["exp3ix", "uniform"]
"""


def moment(seconds_from_now):
    return datetime.fromtimestamp(int(time.time() + seconds_from_now), UTC).isoformat()


# Plays arm 0 on every lane, and runs a command before each move.
SHELL_BOT = """
round=0
while read -r line; do
  case $line in *'"act"'*) round=$((round + 1)); {before}; echo {move};; esac
done
"""


def shell_bot(lanes, before):
    script = SHELL_BOT.format(before=before, move=f"[{','.join('0' * lanes)}]")
    return f"--as learner -- sh -c {shlex.quote(script)}"


def await_file(path):
    wait_for(path.exists)


class Host:
    """What an admin's invite can do."""

    def __init__(self, invite):
        self.admin = f"--invite {invite}"

    def host(self, verb, *words):
        return arena(f"competition {verb} {shlex.join(map(str, words))} {self.admin}")

    def standings(self, seat="learner", board="panel"):
        """Each team's row, and each mark's."""
        rows = csv.DictReader(io.StringIO(self.host("standings")))
        return {r["team"] or r["name"]: r for r in rows if (r["seat"], r["board"]) == (seat, board)}

    def results(self):
        return result(f"results {self.admin}")

    def seal(self, team, image, seat="learner"):
        return self.host("seal", team, "--as", seat, "--image", image)

    def entries(self):
        return list(csv.DictReader(io.StringIO(self.host("entries"))))

    def await_sealed_matches(self):
        """Waits until none is due, and returns the entries."""
        wait_for(lambda: all(entry["matches_due"] == "0" for entry in self.entries()))
        return self.entries()

    def verify_transcripts(self, folder):
        for match in filter(lambda match: match["transcript_hash"], self.results()):
            arena(f"export {match['id']} {self.admin} --out {folder}/exported")
            assert result(f"verify {folder}/exported")["lanes"] == match["lanes"]


class Contest(Host):
    """Leaving it stops the server. `restart` may change the file."""

    def __init__(self, folder, toml, teams=("red", "blue"), flags="", web="--web off"):
        self.folder, self.flags, self.web = folder, flags, web
        with (folder / "roster.csv").open("w", newline="") as roster:
            csv.writer(roster).writerows([["Team"], *([team] for team in teams)])
        super().__init__(folder / "arena-data/admin.invite")
        self.server = None
        self.restart(toml)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.server.__exit__()

    def restart(self, toml=None):
        if self.server and self.server.process.poll() is None:
            self.server.__exit__()
        if toml:
            (self.folder / "competition.toml").write_text(toml)
        listen = f"--listen unix:{self.folder}/socket --competition competition.toml"
        self.server = Server(self.folder, f"{listen} {self.flags}", self.web)

    def invite(self, team):
        folder = self.folder / "arena-data/invites"
        with (folder / "index.csv").open() as index:
            return folder / next(
                file for name, file in csv.reader(index) if name in (team, f"'{team}")
            )

    def start(self, team, bot):
        return start(f"play --invite {self.invite(team)} --ranked --json {bot}")

    def enter(self, team, bot):
        """The results of the entry's matches."""
        return [json.loads(line) for line in output_of(self.start(team, bot)).splitlines()]
