"""Tokens and TLS, on servers that listen on this machine alone."""

import json
import shlex
import subprocess

import grpc
import pytest
from google.protobuf import descriptor_pool
from grpc_health.v1 import health_pb2, health_pb2_grpc
from harness import Server, arena, new_room, opens_sqlite, refusal, result
from stock_client import Seat, connect

MATCH = "--learner exp3 --against bernoulli --rounds 20"


class Host:
    def __init__(self, server, folder):
        self.server, self.folder = server, folder
        self.admin = f"--invite {folder}/arena-data/admin.invite"

    def invite(self, team):
        """Returns the flag that uses the new invite, and its content."""
        path = self.folder / f"{new_room()}.invite"
        arena(f"tokens issue {shlex.quote(team)} --out {path} {self.admin}")
        assert path.stat().st_mode & 0o077 == 0
        return f"--invite {path}", json.loads(path.read_text())


@pytest.fixture(scope="module", params=["--secure", "--plaintext"])
def host(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    with Server(folder, f"--listen 127.0.0.1:0 {request.param}") as server:
        yield Host(server, folder)


def status_of(invite, method):
    metadata = [("authorization", f"Bearer {invite['token']}")] if invite["token"] else []
    with connect(invite) as channel:
        call = channel.stream_stream(method)(iter([b""]), metadata=metadata, timeout=30)
        try:
            list(call)
        except grpc.RpcError as error:
            return error.code()
        return call.code()


def test_every_call_but_health_needs_a_working_token(host):
    pool = descriptor_pool.Default()
    methods = [
        f"/{service.full_name}/{method.name}"
        for name in ("Arena", "Records", "Admin", "Competition")
        for service in [pool.FindServiceByName(f"arena.v1.{name}")]
        for method in service.methods
    ]
    reflection = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"
    _, invite = host.invite("leaver")
    assert status_of(invite, reflection) == grpc.StatusCode.OK
    arena(f"tokens revoke leaver {host.admin}")

    for token in ("", "0" * 64, invite["token"]):
        bad = invite | {"token": token}
        assert {status_of(bad, method) for method in methods} == {grpc.StatusCode.UNAUTHENTICATED}
        assert status_of(bad, reflection) == grpc.StatusCode.CANCELLED
    with connect(invite) as channel:
        reply = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
        assert reply.status == reply.SERVING


def test_a_team_sees_only_its_own_and_cannot_administer(host):
    (red, _), (blue, _) = host.invite("red '\"é"), host.invite("blue")
    match = result(f"play {red} {MATCH} --record")
    assert (match["learner_team"], match["adversary_team"]) == ("red '\"é", None)
    export = f"export {match['id']} --out {host.folder}/t"
    assert "of yours" in refusal(f"{export} {blue}")
    assert result(f"results {blue}") == []
    for allowed in (red, host.admin):
        arena(f"{export} {allowed}")
        assert result(f"results {allowed}")[0]["id"] == match["id"]
    for command in ("list", "revoke blue", f"issue x --out {host.folder}/x"):
        assert "admin token" in refusal(f"tokens {command} {red}")


def test_a_stolen_secret_opens_no_seat(host):
    (_, owner), (_, thief) = host.invite("owner"), host.invite("thief")
    secret = new_room()
    seat = Seat(
        owner, "learner", against={"text": "constant"}, settings={"rounds": 1}, secret=secret
    )
    seat.expect("start")
    assert "no seat" in Seat(thief, "learner", secret=secret, heard=0).refusal().details()
    seat.move(1, indices=[0])
    assert not seat.result().forfeits
    assert "no seat" in Seat(thief, "learner", secret=secret, heard=1).refusal().details()


@opens_sqlite
def test_a_token_is_in_no_log_or_database(host):
    flag, invite = host.invite("quiet")
    result(f"play {flag} {MATCH}")
    files = [host.server.log, *(host.folder / "arena-data").glob("arena.db*")]
    assert any(b"quiet" in file.read_bytes() for file in files[1:])
    assert not any(invite["token"].encode() in file.read_bytes() for file in files)


def test_an_address_that_is_not_known_to_be_local_is_secured_by_default(tmp_path):
    # The rule knows no such spelling of loopback, so it treats it as public.
    with Server(tmp_path, "--listen [::ffff:127.0.0.1]:0") as server:
        assert "cannot reach" in refusal(f"play --server {server.address} {MATCH}")
        result(f"play --invite {tmp_path}/arena-data/admin.invite {MATCH}")


def test_invites_outlive_a_restart_until_the_admin_is_replaced(tmp_path):
    flags = f"--listen unix:{tmp_path}/socket --secure"
    with Server(tmp_path, flags):
        saved = (tmp_path / "arena-data/admin.invite").read_text()
    # As a Windows editor would save it.
    (tmp_path / "old").write_text("\ufeff" + saved, newline="\r\n")
    with Server(tmp_path, flags):
        assert "working" in arena(f"tokens list --invite {tmp_path}/old")
    with Server(tmp_path, flags + " --new-admin"):
        assert "revoked" in refusal(f"tokens list --invite {tmp_path}/old")
        assert "revoked" in arena(f"tokens list --invite {tmp_path}/arena-data/admin.invite")


def test_a_hosts_own_certificate_is_pinned_without_its_key(tmp_path):
    openssl = "openssl req -x509 -nodes -subj /CN=x -addext subjectAltName=IP:127.0.0.1 -keyout -"
    (tmp_path / "both.pem").write_bytes(subprocess.check_output(openssl.split()))
    with Server(tmp_path, "--listen 127.0.0.1:0 --tls-cert both.pem --tls-key both.pem"):
        invite = tmp_path / "arena-data/admin.invite"
        assert "PRIVATE" not in invite.read_text()
        result(f"play --invite {invite} {MATCH}")
