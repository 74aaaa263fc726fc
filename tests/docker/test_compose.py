"""The arena image, and the files that run it."""

import json
import re
import shutil
import urllib.request
import uuid

import pytest
from harness import ROOT, arena, refusal, wait_for
from images import Compose, docker, inspect

pytestmark = pytest.mark.timeout(300)

WORKERS = ["compose.yaml", "compose.workers.yaml"]


def scores(hosted):
    """The teams' scores on the site, by team and seat."""
    with urllib.request.urlopen(f"{hosted.site}/api/leaderboard") as reply:
        boards = json.load(reply)["boards"]
    return {
        (row["name"], board["seat"]): row["score"]
        for board in boards
        for row in board["rows"]
        if row["rank"]
    }


def await_teams(hosted, *entries):
    wait_for(lambda: scores(hosted).keys() >= set(entries))
    return scores(hosted)


def await_examples(hosted):
    bots = hosted.containers("example-learner") + hosted.containers("example-adversary")
    assert docker("wait", *bots).split() == ["0", "0"]
    return bots


def test_compose_hosts_a_competition_whose_results_survive(compose, tmp_path):
    hosted = compose("compose.yaml")
    hosted("up", "--detach")
    await_examples(hosted)
    await_teams(hosted, ("Example", "learner"), ("Example", "adversary"))

    hosted.fetch_invites(tmp_path)
    (invite,) = tmp_path.glob("invites/[Rr]ed*.invite")
    entry = f"play --ranked --learner tsallis-inf --invite {invite}"
    arena(entry)
    score = await_teams(hosted, ("Red", "learner"))["Red", "learner"]

    for change, reason in [({"token": "wrong"}, "token"), ({"plaintext": True}, "the server at")]:
        (tmp_path / "bad").write_text(json.dumps(json.loads(invite.read_text()) | change))
        assert reason in refusal(f"results --invite {tmp_path}/bad")

    hosted("down")
    assert not hosted.containers("arena")
    hosted("up", "--detach")
    assert await_teams(hosted, ("Red", "learner"))["Red", "learner"] == score
    arena(entry)  # The token and the certificate are still good.


def test_an_example_bot_sees_only_its_own_invite(compose, arena_image):
    hosted = compose("compose.yaml")
    hosted("up", "--detach")
    for bot in await_examples(hosted):
        assert [mount["Destination"] for mount in inspect(bot)["Mounts"]] == ["/data"]
        as_the_bot = ["run", "--rm", f"--volumes-from={bot}", "--entrypoint=sh", arena_image, "-c"]
        assert docker(*as_the_bot, "ls -A /data") == "example.invite"
        assert json.loads(docker(*as_the_bot, "cat example.invite"))["team"] == "Example"


def test_a_hosts_own_competition_has_its_address_and_no_example_bots(compose, tmp_path):
    folder = shutil.copytree(ROOT / "docker/competition", tmp_path / "own")
    (folder / "roster.csv").write_text("team\nGreen\n")
    hosted = compose("compose.yaml", ARENA_COMPETITION=folder, ARENA_HOST="arena.example")
    hosted("up", "--detach")
    await_examples(hosted)
    hosted.fetch_invites(tmp_path)
    (invite,) = tmp_path.glob("invites/*.invite")
    port = hosted.environment["ARENA_PORT"]
    assert json.loads(invite.read_text())["address"] == f"arena.example:{port}"
    assert scores(hosted) == {}


def test_the_image_is_small(arena_image):
    assert inspect(arena_image)["Size"] < 200_000_000


def test_the_image_serves_as_a_user_on_the_pinned_libraries(arena_image):
    server = docker("run", "--detach", "--network=none", arena_image)
    try:
        wait_for(lambda: inspect(server)["State"]["Health"]["Status"] == "healthy")
        assert re.search(r"Uid:\s+7070\s", docker("exec", server, "cat", "/proc/1/status"))
        loaded = docker("exec", server, "cat", "/proc/1/maps")
        exposed = r"(\S+)/lib(?:grpc|protobuf|absl|ssl|crypto)[^/\s]*$"
        assert set(re.findall(exposed, loaded, re.MULTILINE)) == {"/opt/grpc/lib"}
        docker("stop", server)
        assert inspect(server)["State"]["ExitCode"] == 0
    finally:
        docker("rm", "--force", "--volumes", server)


def test_the_health_check_fails_without_a_server(arena_image):
    with pytest.raises(AssertionError, match="Connection refused"):
        docker("run", "--rm", "--network=none", "--entrypoint=arena-health", arena_image)


def test_the_image_has_the_public_certificate_authorities(arena_image):
    command = ["--entrypoint=cat", arena_image, "/etc/ssl/certs/ca-certificates.crt"]
    assert "BEGIN CERTIFICATE" in docker("run", "--rm", "--network=none", *command)


def test_the_database_has_no_default_password():
    with pytest.raises(AssertionError, match="long random password"):
        Compose(*WORKERS, ARENA_DB_PASSWORD="")("config")


def test_only_workers_hold_the_engine_and_only_the_server_has_ports(
    compose, postgres_image, tmp_path
):
    settings = {"ARENA_DB_PASSWORD": uuid.uuid4().hex, "ARENA_DB_IMAGE": postgres_image}
    hosted = compose(*WORKERS, **settings, ARENA_SEATS=tmp_path / "seats")
    hosted("up", "--detach")
    await_teams(hosted, ("Example", "learner"))
    wait_for(lambda: hosted("logs", "worker").count("playing up to") == 2)
    for service in ("arena", "db", "worker", "example-learner"):
        container = inspect(hosted.containers(service)[0])
        mounts = [mount["Destination"] for mount in container["Mounts"]]
        assert ("/var/run/docker.sock" in mounts) == (service == "worker")
        assert bool(container["HostConfig"]["PortBindings"]) == (service == "arena")


def test_docker_accepts_the_stack(monkeypatch):
    for name in ("IMAGE", "HOST", "DB_PASSWORD"):
        monkeypatch.setenv(f"ARENA_{name}", name.lower())
    monkeypatch.setenv("ARENA_COMPETITION", "/srv/competition")
    stack = docker("stack", "config", f"--compose-file={ROOT}/docker/stack.yaml")
    assert "host:7070" in stack
    assert "PGDATA: /var/lib/postgresql/data" in stack
    assert stack.count("source: /var/run/docker.sock") == 1
