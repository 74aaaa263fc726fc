"""Which certificates the clients trust, and which one the server presents."""

import shutil
import socket
import ssl
import subprocess

import bandit_arena as ba
import pytest
from bandit_arena._endpoint import _is_local
from certificates import CertificateAuthority
from harness import Server, refusal, result, wait_for

MATCH = "--learner exp3 --against bernoulli --rounds 20"


class FirstArm(ba.Learner):
    def act(self):
        return 0


def play_in_python(**connection):
    return ba.play(FirstArm, against="bernoulli", rounds=20, **connection)


@pytest.fixture
def authority(tmp_path):
    return CertificateAuthority(tmp_path)


@pytest.fixture
def tls_server(tmp_path, authority):
    certificate, key = authority.issue("served")
    flags = f"--listen 127.0.0.1:0 --tls-cert {certificate} --tls-key {key}"
    with Server(tmp_path, flags) as server:
        server.invite = tmp_path / "arena-data/admin.invite"
        yield server


def test_clients_trust_the_system_store_and_nothing_else(tls_server, authority, monkeypatch):
    with pytest.raises(ba.ArenaError, match="cannot reach"):
        play_in_python(invite=tls_server.invite)
    assert "cannot reach" in refusal(f"play --invite {tls_server.invite} {MATCH}")

    authority.trust(monkeypatch)
    assert play_in_python(invite=tls_server.invite).ending == "completed"
    assert result(f"play --invite {tls_server.invite} {MATCH}")["ending"] == "completed"


def test_python_trusts_a_hashed_directory(tls_server, authority, tmp_path, monkeypatch):
    store = tmp_path / "store"
    store.mkdir()
    shutil.copy(authority.certificate, store)
    subprocess.run(["openssl", "rehash", store], check=True)
    monkeypatch.delenv("GRPC_DEFAULT_SSL_ROOTS_FILE_PATH", raising=False)
    monkeypatch.setenv("SSL_CERT_DIR", str(store))
    assert play_in_python(invite=tls_server.invite).ending == "completed"


def test_a_renewed_certificate_is_served_once_its_key_matches(tls_server, authority, tmp_path):
    context = ssl.create_default_context(cafile=authority.certificate)
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    context.set_alpn_protocols(["h2"])

    def get_served_name():
        with (
            socket.create_connection(tls_server.address.split(":")) as connection,
            context.wrap_socket(connection, server_hostname="127.0.0.1") as tls,
        ):
            return tls.getpeercert()["subject"][0][0][1]

    certificate, key = authority.issue("renewed")
    certificate.replace(tmp_path / "served.pem")
    while "still serving the previous certificate" not in tls_server.log.read_text():
        assert get_served_name() == "served"
    key.replace(tmp_path / "served.key")
    wait_for(lambda: get_served_name() == "renewed")


def test_a_call_without_an_invite_names_the_cause(tls_server):
    for command in (f"play {MATCH}", "results", "tokens list"):
        assert "requires TLS: give --invite" in refusal(f"{command} --server {tls_server.address}")
    with pytest.raises(ba.ArenaError, match="requires TLS: pass invite="):
        play_in_python(server=tls_server.address)


def test_a_refused_connection_is_not_attributed_to_tls():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        message = refusal(f"results --server 127.0.0.1:{unused.getsockname()[1]}")
    assert "refused" in message
    assert "TLS" not in message


def test_only_loopback_and_unix_sockets_are_local():
    for address in ("unix:/run/a", "unix-abstract:a", "localhost", "127.0.0.2:1", "[::1]:1"):
        assert _is_local(address)
    for address in ("unix1.example.edu:7070", "unix.example.edu", "192.0.2.1:7070"):
        assert not _is_local(address)
