"""What the two competition clients do when the network or the server fails."""

import importlib
import itertools
import json
import operator
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from competition import GAME, Contest
from cutting_proxy import OutageProxy
from harness import output_of, start, wait_for
from stock_client import Seat, game_pb, pb

competition_pb = importlib.import_module("arena.v1.competition_pb2")

RANKED = GAME + '[[phases]]\nkind = "ranked"\n'
PYTHON_ENTRANT = """
import json, sys
import bandit_arena as ba
class FirstArm(ba.BatchLearner):
    def act(self): return [0] * self.game.lanes
for result in ba.enter(FirstArm, invite=sys.argv[1], server=sys.argv[2]):
    print(json.dumps({"ending": result.ending}))
"""
both_clients = pytest.mark.parametrize("client", ["cpp", "python"])


def start_entrant(client, invite, address):
    if client == "cpp":
        return start(f"play --invite {invite} --server {address} --ranked --json --learner exp3")
    command = [sys.executable, "-c", PYTHON_ENTRANT, invite, address]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def read_endings(entrant):
    return [json.loads(line)["ending"] for line in output_of(entrant).splitlines()]


@both_clients
@pytest.mark.parametrize("delivered_count", [0, 20], ids=["before_start", "mid_match"])
def test_a_forfeit_during_an_outage_is_reported(tmp_path, client, delivered_count):
    start_count = panel_chunk_count = 0

    def starts_outage(data):
        """The second Start is that of the panel match, after the qualifier's."""
        nonlocal start_count, panel_chunk_count
        start_count += b"arms:n=4" in data and b"qualifier" not in data and len(data) < 400
        panel_chunk_count += start_count >= 2
        return panel_chunk_count > delivered_count

    with Contest(tmp_path, RANKED, flags="--plaintext") as contest:
        proxy = OutageProxy(tmp_path / "socket", starts_outage)
        entrant = start_entrant(client, contest.invite("red"), proxy.address)
        contest.server.await_log("learner_forfeit")
        time.sleep(1.2)  # The outage must outlast return_time by the client's clock too.
        proxy.end_outage()
        assert read_endings(entrant) == ["learner_forfeit"]


class ScriptedServer:
    """Assigns a match until `outcomes` is used up. Each is a status code, or a Result."""

    def __init__(self, directory, outcomes, against_entry=False):
        self.outcomes, self.against_entry = list(outcomes), against_entry
        self.join_times = []
        self.address = f"unix:{directory}/socket"
        self.invite = directory / "team.invite"
        self.invite.write_text(json.dumps({"address": "unused", "token": "t", "plaintext": True}))
        services = {
            "Competition": {"NextStep": grpc.unary_unary_rpc_method_handler(self._get_next_step)},
            "Arena": {"PlayLearner": grpc.stream_stream_rpc_method_handler(self._play)},
        }
        handlers = [
            grpc.method_handlers_generic_handler(f"arena.v1.{name}", methods)
            for name, methods in services.items()
        ]
        self._server = grpc.server(ThreadPoolExecutor(2), handlers)
        self._server.add_insecure_port(self.address)

    def __enter__(self):
        self._server.start()
        return self

    def __exit__(self, *_):
        self._server.stop(None).wait()

    def _get_next_step(self, _request, _context):
        action = "ACTION_PLAY" if self.outcomes else "ACTION_DONE"
        step = competition_pb.Step(action=action, entry="e", against_entry=self.against_entry)
        return step.SerializeToString()

    def _play(self, _requests, context):
        self.join_times.append(time.monotonic())
        outcome = self.outcomes.pop(0)
        if isinstance(outcome, grpc.StatusCode):
            context.abort(outcome, f"scripted {outcome.name}")
        yield pb.LearnerEvent(result=outcome).SerializeToString()


@both_clients
def test_a_failure_of_the_server_is_retried_with_backoff(server, tmp_path, client):
    seat = Seat(server.address, "learner", against={"text": "constant"}, settings={"rounds": 1})
    seat.move(1, indices=[0])
    completed = seat.result()
    interrupted = game_pb.Result()
    interrupted.CopyFrom(completed)
    interrupted.ending = game_pb.ENDING_INTERRUPTED
    codes = grpc.StatusCode
    outcomes = [codes.RESOURCE_EXHAUSTED, interrupted, completed, codes.ABORTED, codes.NOT_FOUND]

    with ScriptedServer(tmp_path, [*outcomes, completed]) as scripted:
        endings = read_endings(start_entrant(client, scripted.invite, scripted.address))
    assert endings.count("completed") == 2
    delays = [later - earlier for earlier, later in itertools.pairwise(scripted.join_times)]
    assert all(map(operator.ge, delays, [0.25, 0.5, 0, 0.25, 0.5]))


@both_clients
@pytest.mark.parametrize("code", ["UNAUTHENTICATED", "PERMISSION_DENIED"])
def test_a_revoked_or_disqualified_team_does_not_retry(tmp_path, client, code):
    with ScriptedServer(tmp_path, [grpc.StatusCode[code]] * 2, against_entry=True) as scripted:
        entrant = start_entrant(client, scripted.invite, scripted.address)
        assert f"scripted {code}" in entrant.communicate()[1]
    assert (entrant.returncode, len(scripted.join_times)) == (1, 1)


@pytest.mark.skipif("ARENA_SLOW_TESTS" not in os.environ, reason="set ARENA_SLOW_TESTS=1")
@pytest.mark.timeout(300)
def test_clients_outlast_a_stall_that_exceeds_their_keepalive_timeouts(tmp_path):
    rules = RANKED.replace("1000", "3000").replace('"1s"', '"5s"').replace("30s", "300s")
    practice = "--learner exp3 --against bernoulli --rounds 3000 --return-time 5s --json"
    with Contest(tmp_path, rules) as contest:
        server, red, blue = contest.server, contest.invite("red"), contest.invite("blue")
        clients = []
        for start_client in (
            lambda: start_entrant("cpp", red, server.address),
            lambda: start_entrant("python", blue, server.address),
            lambda: start(f"play --invite {red} {practice}"),
        ):
            clients.append(start_client())
            wait_for(lambda: server.log.read_text().count(", 3000 rounds") == len(clients))
            clients[-1].send_signal(signal.SIGSTOP)  # Keeps its match running until the stall.
        server.process.send_signal(signal.SIGSTOP)
        for client in clients:
            client.send_signal(signal.SIGCONT)
        time.sleep(100)  # grpcio drops its connection after 75 s, and gRPC 1.51 after 35 s.
        server.process.send_signal(signal.SIGCONT)
        assert [read_endings(client) for client in clients] == [["completed"]] * 3
        assert server.log.read_text().count("is connected") >= 3
