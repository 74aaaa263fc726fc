"""Matches through a real nginx, on loopback."""

import contextlib
import http.client
import json
import re
import shlex
import shutil
import socket
import ssl
import subprocess
import time

import bandit_arena as ba
import numpy as np
import pytest
from certificates import CertificateAuthority
from harness import ROOT, Server, arena, refusal, result, wait_for

SHIPPED_CONFIG = (ROOT / "docs/nginx.conf").read_text()
SHORT_TIMEOUTS = "grpc_read_timeout 700ms; client_body_timeout 700ms;"
# Each move of the adversary takes 1.6 MB.
LARGE_GAME = {"space": "arms:n=100", "lanes": 2000, "rounds": 2}
LARGE_MATCH = "--adversary bernoulli --against uniform --space arms:n=100 --lanes 2000 --rounds 2"


class ZeroCosts(ba.BatchAdversary):
    def act(self):
        return np.zeros((self.game.lanes, self.game.cost_width))


def find_free_address():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"127.0.0.1:{listener.getsockname()[1]}"


@contextlib.contextmanager
def run_nginx(directory, http_block):
    """nginx appends a line to `access.log` whenever a stream ends."""
    modules = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary_paths = " ".join(f"{module}_temp_path temporary;" for module in modules)
    (directory / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}\n"
        f"http {{ access_log access.log; {temporary_paths}\n{http_block}\n}}"
    )
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    process = subprocess.Popen([program, "-p", directory, "-c", "nginx.conf", "-e", "error.log"])
    try:
        wait_for(lambda: (directory / "nginx.pid").exists() or process.poll() is not None)
        assert process.poll() is None
        yield
    finally:
        process.terminate()
        process.wait()


@contextlib.contextmanager
def run_bare_proxy(directory, server, settings=""):
    address = find_free_address()
    block = f"server {{ listen {address} http2; location / {{ grpc_pass {server.address}; }} }}"
    with run_nginx(directory, settings + block):
        yield address


def make_wait_command(directory):
    """A shell command that returns once nginx has ended two more streams."""
    count = f"$(wc -l < {directory}/access.log)"
    return f"end=$(({count} + 2)); while [ {count} -lt $end ]; do sleep 0.05; done"


@pytest.mark.parametrize("base", [ba.Learner, ba.Adversary])
def test_a_python_bot_reconnects_inside_act(server, tmp_path, base):
    class Slow(base):
        move_count = 0

        def act(self):
            self.move_count += 1
            if self.move_count == slow_move:
                subprocess.run(make_wait_command(tmp_path), shell=True, check=True)
            return self.game.example_decision if base is ba.Learner else self.game.example_cost

    # The oblivious adversary has unread credit and a partial batch when its stream breaks.
    slow_move, opponent = (2, "bernoulli") if base is ba.Learner else (1000, "uniform")
    game = {"rounds": slow_move + 50, "oblivious": True}
    with run_bare_proxy(tmp_path, server, SHORT_TIMEOUTS) as address:
        played = ba.play(Slow, against=opponent, server=address, **game)
    assert (played.ending, played.rounds) == ("completed", game["rounds"])


@pytest.mark.parametrize(
    ("seat", "move", "slow_move"),
    [("learner --against bernoulli", "0", 2), ("adversary --against uniform", "[0,1]", 1000)],
)
def test_the_cpp_client_reconnects_while_a_program_computes(
    server, tmp_path, seat, move, slow_move
):
    script = f"""while read -r line; do case $line in *'"act"'*)
      round=$((round + 1))
      if [ $round = {slow_move} ]; then {make_wait_command(tmp_path)}; fi
      echo '{move}';; esac; done"""
    game = f"--space arms:n=2 --oblivious --rounds {slow_move + 50}"
    with run_bare_proxy(tmp_path, server, SHORT_TIMEOUTS) as address:
        play = f"play --server {address} --as {seat} {game} --json"
        played = json.loads(arena(f"{play} -- sh -c {shlex.quote(script)}"))
    assert (played["ending"], played["rounds"]) == ("completed", slow_move + 50)


def test_a_message_over_the_size_limit_of_the_proxy_names_the_cause(server, tmp_path):
    cause = r"move of round 1 \(16000\d\d bytes\).*client_max_body_size 0"
    path = tmp_path / "numbers.csv"
    path.write_text("0.25,0.75\n" * 200_000)
    with run_bare_proxy(tmp_path, server) as address:
        assert re.search(cause, refusal(f"play --server {address} {LARGE_MATCH}"))
        with pytest.raises(ba.ArenaError, match=cause):
            ba.play(ZeroCosts, against="uniform", server=address, **LARGE_GAME)
        upload = f"play --server {address} --learner exp3 --against table:file={path}"
        assert "client_max_body_size 0" in refusal(upload)
        with pytest.raises(ba.ArenaError, match="client_max_body_size 0"):
            ba.play(ZeroCosts, against="uniform", space=f"points:file={path}", server=address)


def test_the_shipped_configuration_serves_the_game_and_the_site(tmp_path, monkeypatch):
    assert SHIPPED_CONFIG in (ROOT / "docs/access.md").read_text()
    authority = CertificateAuthority(tmp_path)
    certificate, key = authority.issue("proxy")
    authority.trust(monkeypatch)
    address, invite = find_free_address(), tmp_path / "arena-data/admin.invite"
    flags = f"--listen 127.0.0.1:0 --plaintext --public-address {address}"

    class Slow(ZeroCosts):
        def observe(self, decisions):
            time.sleep(1)

    with Server(tmp_path, flags, web="--web 127.0.0.1:0") as server:
        server.await_log("/metrics")
        config = SHIPPED_CONFIG
        for shipped, local in {
            "listen 443": f"listen {address}",
            "127.0.0.1:7070": server.address,
            "127.0.0.1:7080": re.search(r"site is at http://(\S+)/", server.log.read_text())[1],
            "/etc/letsencrypt/live/arena.example.edu/fullchain.pem": certificate,
            "/etc/letsencrypt/live/arena.example.edu/privkey.pem": key,
        }.items():
            config = config.replace(shipped, str(local))
        with run_nginx(tmp_path, SHORT_TIMEOUTS + config):
            assert result(f"play --invite {invite} {LARGE_MATCH}")["ending"] == "completed"
            played = ba.play(Slow, against="uniform", invite=invite, **LARGE_GAME)
            assert played.ending == "completed"
            assert len(result(f"results --invite {invite}")) == 2

            context = ssl.create_default_context()
            context.verify_flags &= ~ssl.VERIFY_X509_STRICT
            site = http.client.HTTPSConnection(address, context=context)
            for path, expected_status in (("/", 200), ("/api/matches", 200), ("/metrics", 404)):
                site.request("GET", path)
                with site.getresponse() as response:
                    assert (response.status, bool(response.read())) == (expected_status, True)
    assert (tmp_path / "access.log").read_text().count("PlayAdversary") == 2  # No reconnection.
