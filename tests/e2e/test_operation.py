"""The log, the metrics and their listener, and stopping."""

import contextlib
import json
import re
import resource
import socket
import subprocess
import time
from pathlib import Path

import grpc
import pytest
from harness import Server, new_room, refusal, result_of
from stock_client import Seat, game_pb

LOCAL = "--listen 127.0.0.1:0"
SHORT = "--learner exp3 --against constant --rounds 5"


@pytest.fixture
def site(tmp_path):
    """A server, with the address of its web listener in `web`."""
    with Server(tmp_path, f"{LOCAL} --drain 0", web="--web 127.0.0.1:0") as server:
        server.await_log("/metrics")
        port = re.search(r":(\d+)/metrics", server.log.read_text())[1]
        server.web = ("127.0.0.1", int(port))
        yield server


def ask(site, request):
    with socket.create_connection(site.web) as connection:
        connection.sendall(request.encode() + b"\r\n\r\n")
        return connection.makefile(newline="").read()


def metrics(site):
    body = ask(site, "GET /metrics HTTP/1.1").split("\r\n\r\n")[1]
    return dict(line.split() for line in body.splitlines() if not line.startswith("#"))


def seated(server, rounds, **join):
    settings = {"rounds": rounds}
    seat = Seat(server.address, "learner", against={"text": "bernoulli"}, settings=settings, **join)
    seat.expect("start")
    return seat


def test_metrics_count_matches_and_stand_still_during_one(site):
    seat = seated(site, 4)
    before = metrics(site)
    assert before["arena_matches_running"] == before["arena_matches_started_total"] == "1"
    for round in (1, 2, 3):
        seat.move(round, indices=[round])
        seat.expect("observation")
    assert metrics(site) == before
    seat.move(4, indices=[0])
    seat.result()
    after = metrics(site)
    assert after['arena_matches_ended_total{ending="completed"}'] == "1"
    assert after["arena_lane_rounds_total"] == "4"


def test_the_listener_serves_get_and_head_alone(site):
    for request, status in [
        ("GET /metrics?a=b HTTP/1.1", 200),
        ("GET /other HTTP/1.1", 404),
        ("POST /metrics HTTP/1.1\r\nContent-Length: 4", 405),
        ("hello", 400),
        ("GET /metrics HTTP/1.1\r\nLong: " + "x" * 9000, 431),
        (f"GET /{'x' * 100_000} HTTP/1.1", 431),
    ]:
        assert ask(site, request).startswith(f"HTTP/1.1 {status} ")
    head = ask(site, "HEAD /metrics HTTP/1.1")
    assert ask(site, "GET /metrics HTTP/1.1").split("\r\n\r\n")[0] + "\r\n\r\n" == head


def test_silent_web_clients_are_bounded_in_number_and_time(site):
    with contextlib.ExitStack() as stack:
        *held, extra = [stack.enter_context(socket.create_connection(site.web)) for _ in range(257)]
        assert extra.recv(1) == b""
        with pytest.raises(BlockingIOError):
            held[-1].recv(1, socket.MSG_DONTWAIT)
        assert [connection.recv(1) for connection in held] == [b""] * 256
    assert metrics(site)["arena_matches_running"] == "0"


def test_bad_flags_are_refused(site, tmp_path):
    for flags, words in [
        (f"--web 127.0.0.1:{site.web[1]}", "already in use"),
        ("--web 7080", "not host:port"),
        ("--web 127.0.0.1:70000", "not host:port"),
        ("--log-format xml", "text and json"),
        ("--log-level loud", "the choices are"),
        ("--drain soon", "--drain"),
    ]:
        assert words in refusal(f"serve {LOCAL} --data {tmp_path}/other {flags}")


def test_the_default_web_port_may_be_taken(tmp_path):
    try:
        holder = socket.create_server(("127.0.0.1", 7080))
    except OSError:
        pytest.skip("another program holds the default web port")
    with holder, Server(tmp_path, web="") as server:
        server.await_log("give --web another address")
        assert result_of(server.play(SHORT))["ending"] == "completed"


def test_json_logs_hold_the_id_as_a_field_and_names_as_text(tmp_path):
    with Server(tmp_path, f"{LOCAL} --log-format json") as server:
        seat = seated(server, 1, name='{}","match":"x\\\n%v')
        seat.move(1, indices=[0])
        id = seat.result().id
    lines = [json.loads(line) for line in server.log.read_text().splitlines()]
    begun, ended = [line for line in lines if "match" in line]
    assert begun["match"] == ended["match"] == id
    assert '{}","match":"x\\' in begun["message"]
    assert (ended["level"], ended["message"]) == ("info", "completed after 1 rounds")


@pytest.mark.parametrize(("level", "shown"), [("info", True), ("warning", False)])
def test_text_logs_keep_to_their_level(tmp_path, level, shown):
    with Server(tmp_path, f"{LOCAL} --log-level {level}") as server:
        id = result_of(server.play(SHORT))["id"]
    assert (f" info match {id}: completed" in server.log.read_text()) == shown


def test_a_log_that_nobody_reads_holds_nothing_up(tmp_path):
    server = Server(tmp_path, stderr=subprocess.PIPE, pipesize=4096)
    seat = seated(server, 1, secret=(secret := new_room()))
    for _ in range(4500):  # Each return is logged: more lines than the pipe and the queue hold.
        old, seat = seat, Seat(server.address, "learner", secret=secret, heard=0)
        seat.expect("resumed")
        old.close()
    seat.move(1, indices=[0])
    assert seat.result().ending == game_pb.ENDING_COMPLETED
    server.process.terminate()
    assert server.process.wait() == 0
    assert server.process.communicate()[1].count("\n") < 100


def test_the_server_raises_its_descriptor_limit(tmp_path):
    with Server(tmp_path, under=["prlimit", "--nofile=100:"]) as server:
        soft, hard = resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE)
        assert soft == hard


def test_a_drain_refuses_new_matches_and_lets_seats_come_back_and_finish(tmp_path):
    server = Server(tmp_path, f"{LOCAL} --drain 1h")
    waiting = Seat(server.address, "learner", room="lonely")
    waiting.expect("waiting")
    seat = seated(server, 1, secret=(secret := new_room()))
    with grpc.insecure_channel(server.address) as channel:
        health = channel.unary_unary("/grpc.health.v1.Health/Check")
        assert health(b"") == b"\x08\x01"  # SERVING
        watch = channel.unary_stream("/grpc.health.v1.Health/Watch")(b"")
        assert next(watch) == b"\x08\x01"
        server.process.terminate()
        assert "shutting down" in waiting.refusal().details()
        assert next(watch) == b"\x08\x02"
        assert health(b"") == b"\x08\x02"  # NOT_SERVING
    assert "shutting down" in refusal(f"play --server {server.address} {SHORT}")
    seat.close()
    back = Seat(server.address, "learner", secret=secret, heard=0)
    back.move(1, indices=[0])
    assert back.result().ending == game_pb.ENDING_COMPLETED
    server.process.communicate()
    assert server.process.returncode == 0


def processor_seconds(process):
    return int(Path(f"/proc/{process.pid}/stat").read_text().split()[13]) / 100


def test_a_long_computation_does_not_keep_the_server_from_stopping(tmp_path):
    with Server(tmp_path, f"{LOCAL} --drain 0") as server:
        # The solver factors a 300 × 300 matrix hundreds of times for each lane.
        game = "--space ball:d=300 --costs logistic --lanes 170 --rounds 10"
        bot = server.play(f"--learner uniform --against random-convex {game}")
        while processor_seconds(server.process) < 1:
            assert bot.poll() is None, bot.stderr.read()
            time.sleep(0.01)
    bot.kill()
    bot.communicate()
    assert "leaving a computation unfinished" in server.log.read_text()
    with Server(tmp_path) as server:
        assert [match["ending"] for match in server.results()] == ["interrupted"]
