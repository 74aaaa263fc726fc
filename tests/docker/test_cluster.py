"""PostgreSQL and three workers in containers, as Compose runs them, under blows."""

import subprocess
from collections import Counter

import pytest
from competition import GAME, Host, moment
from harness import result_of, start, wait_for
from images import docker, inspect

TEAMS = ["red", "green", "blue"]


@pytest.fixture(scope="module")
def bots(cpp_bot_image):
    return {seat: cpp_bot_image(seat) for seat in ("learner", "adversary")}


@pytest.fixture
def cluster(compose, postgres_image, tmp_path):
    folder = tmp_path / "competition"
    folder.mkdir()
    (folder / "roster.csv").write_text("\n".join(["team", *TEAMS]))
    phase = f'[[phases]]\nkind = "final"\nsealed = true\nleague = true\ncloses = {moment(3600)}\n'
    (folder / "competition.toml").write_text(GAME.replace("1000", "8000") + phase)
    project = compose(
        "compose.yaml",
        "compose.workers.yaml",
        ARENA_COMPETITION=folder,
        ARENA_DB_IMAGE=postgres_image,
        ARENA_DB_PASSWORD="for-this-test",
        ARENA_SEATS=tmp_path / "seats",
        ARENA_WORKERS=3,
        ARENA_LEASE="5s",
    )
    project("up", "--detach", "--no-build", "arena")
    (server,) = project.containers("arena")
    wait_for(lambda: inspect(server)["State"]["Health"]["Status"] == "healthy")
    project.fetch_invites(tmp_path)
    return project


def log_of(container):
    return subprocess.run(["docker", "logs", container], capture_output=True, text=True).stderr


def await_next_match(worker):
    """Returns the id of a full-length match that the worker has only just begun."""

    def begun():
        return [line.split()[3] for line in log_of(worker).splitlines() if "8000 rounds," in line]

    before = len(begun())
    return wait_for(lambda: begun()[before:])[-1].rstrip(":")


@pytest.mark.timeout(300)
def test_every_match_counts_once_whatever_fails(cluster, bots, tmp_path):
    host = Host(tmp_path / "admin.invite")
    for team in TEAMS:
        for seat, image in bots.items():
            host.seal(team, image, seat)
    cluster("up", "--detach", "--no-build", "worker")
    killed, cut_off, spared = cluster.containers("worker")
    (network,) = inspect(cut_off)["NetworkSettings"]["Networks"]

    orphaned = await_next_match(killed)
    docker("kill", killed)
    stranded = await_next_match(cut_off)
    docker("network", "disconnect", network, cut_off)
    remote = start(f"play {host.admin} --learner exp3 --against bernoulli --rounds 20000 --json")
    await_next_match(spared)
    docker("restart", "--time=0", *cluster.containers("db"))
    wait_for(lambda: stranded in log_of(spared))
    docker("network", "connect", network, cut_off)

    entries = host.await_sealed_matches()
    assert {(entry["state"], entry["failed_matches"]) for entry in entries} == {("finished", "")}
    assert orphaned in log_of(spared) + log_of(cut_off)
    wait_for(lambda: f"{stranded}: dropped" in log_of(cut_off))

    results = host.results()
    assert result_of(remote)["id"] in [match["id"] for match in results]
    assert {match["ending"] for match in results} == {"completed"}
    played = Counter(
        (match["learner_team"], match["adversary_team"], match.get("fixture", {}).get("kind"))
        for match in results
    )
    qualifiers = panels = 2 * len(TEAMS)
    assert len(played) == qualifiers + panels + len(TEAMS) * (len(TEAMS) - 1) + 1
    assert set(played.values()) == {1}
    assert all(row["state"] == "ranked" for row in host.standings(board="league").values())
    host.verify_transcripts(tmp_path)
    assert not docker("ps", "-aq", f"--filter=label=bandit-arena.sealed={tmp_path / 'seats'}")
