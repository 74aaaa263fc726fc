"""What one team, and all of them, may take of a server."""

import contextlib
import json
import time
from pathlib import Path

import grpc
import pytest
from harness import Server, arena, new_room, refusal, result
from stock_client import Seat, connect, game_pb, pb

GAME = {"space": {"text": "arms:n=2"}, "rounds": 1}
HOUSE = {"against": {"text": "constant"}, "settings": GAME}
SECRET = "a secret of the seat's"
TABLE = {"text": "table:file=t", "file": b"a,b\n" + b"0,1\n" * 160_000}
WIDE = {"space": {"text": "arms:n=2"}, "lanes": 300}

# For each limit, a Join of which one fits under a limit of 1, and two do not.
JOINS = {
    "streams": lambda: HOUSE,
    "matches": lambda: HOUSE,
    "rooms": lambda: {"room": new_room()},
    "attachments": lambda: {"against": TABLE},
    "memory": lambda: HOUSE | {"settings": GAME | WIDE},
    "disk": lambda: HOUSE | {"settings": GAME | {"rounds": 30_000, "record": True}},
}


@contextlib.contextmanager
def hosting(folder, *limits):
    """A server with tokens, and the invites of a greedy team and a polite one."""
    flags = " ".join(f"--limit {limit}" for limit in limits)
    with Server(folder, f"--listen 127.0.0.1:0 --plaintext {flags}") as server:
        paths = [folder / team for team in ("greedy", "polite")]
        for path in paths:
            arena(
                f"tokens issue {path.name} --out {path} --invite {folder}/arena-data/admin.invite"
            )
        yield server, *(json.loads(path.read_text()) for path in paths)


def seated(where, **join):
    seat = Seat(where, "learner", **join)
    seat.expect("waiting" if "room" in join else "start")
    return seat


def exhausted(seat):
    error = seat.refusal()
    assert error.code() == grpc.StatusCode.RESOURCE_EXHAUSTED, error.details()
    return error.details()


def peak_mib(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


@pytest.mark.parametrize("name", JOINS)
def test_a_teams_limit_binds_that_team_alone(tmp_path, name):
    join = JOINS[name]
    with hosting(tmp_path, f"team-{name}=1") as (_, greedy, polite):
        held = [seated(greedy, **join())]
        message = exhausted(Seat(greedy, "learner", **join()))
        assert "team 'greedy' would have 2 " in message
        assert "over the limit of 1;" in message
        assert message.endswith(f"--limit team-{name}")
        held.append(seated(polite, **join()))

        held[0].call.cancel()
        while len(held) < 3:  # The server hears of it a little later.
            with contextlib.suppress(grpc.RpcError):
                held.append(seated(greedy, **join()))


@pytest.mark.parametrize("name", JOINS)
def test_without_tokens_only_the_servers_limit_binds(tmp_path, name):
    join = JOINS[name]
    with Server(tmp_path, f"--listen 127.0.0.1:0 --limit team-{name}=0 --limit {name}=1") as server:
        held = seated(server.address, **join())
        assert "the server would have 2 " in exhausted(Seat(server.address, "learner", **join()))
        held.half_close()


def test_calls_for_records_are_counted_and_given_back(tmp_path):
    with hosting(tmp_path, "team-calls=0"):
        assert "--limit team-calls" in refusal(f"results --invite {tmp_path}/greedy")
    with Server(tmp_path, "--listen 127.0.0.1:0 --limit calls=1") as server:
        assert server.results() == server.results() == []


def test_a_wrong_limit_is_named(tmp_path):
    serve = f"serve --listen 127.0.0.1:0 --data {tmp_path} --limit"
    assert "no limit 'team-mood'; the choices are streams" in refusal(f"{serve} team-mood=1")
    assert "a whole number" in refusal(f"{serve} rooms=many")


def test_a_seat_comes_back_while_its_dead_stream_counts(tmp_path):
    with hosting(tmp_path, "team-streams=1") as (_, team, _):
        seats = [seated(team, secret=SECRET, **HOUSE)]
        for _ in range(5):
            seats.append(Seat(team, "learner", secret=SECRET, heard=0, **HOUSE))
            seats[-1].expect("resumed")
        seats[-1].move(1, indices=[0])
        assert seats[-1].result().ending == game_pb.ENDING_COMPLETED


def test_a_match_that_one_team_cannot_afford_leaves_the_other_waiting(tmp_path):
    with hosting(tmp_path, "team-matches=1") as (_, greedy, polite):
        held = seated(greedy, **HOUSE)
        waiting = seated(polite, room="r", settings=GAME)
        assert "team 'greedy'" in exhausted(Seat(greedy, "adversary", room="r"))
        held.move(1, indices=[0])
        held.result()
        opponent = Seat(greedy, "adversary", room="r")
        assert waiting.expect("start") == opponent.expect("start")


def test_a_polite_team_plays_beside_one_that_takes_all_it_may(tmp_path):
    busy = {"against": {"text": "bernoulli"}, "settings": {"lanes": 2000, "rounds": 10**6}}
    with hosting(tmp_path, "team-matches=16") as (_, greedy, _):
        held = [seated(greedy, **busy) for _ in range(16)]
        exhausted(Seat(greedy, "learner", **busy))
        for seat in held:
            for round in range(1, 11):
                seat.move(round, indices=[0] * 2000)
        play = f"play --invite {tmp_path}/polite --learner exp3 --against bernoulli --rounds 200"
        assert result(play)["ending"] == "completed"


def sized(tag, content):
    """A field of a protobuf message, with its length padded to four bytes."""
    length = [len(content) >> shift & 127 | (shift < 21) << 7 for shift in (0, 7, 14, 21)]
    return bytes([tag, *length]) + content


@pytest.mark.parametrize(
    "wrap",
    [
        lambda n: sized(0x0A, b"\x3a\x00" * n),
        lambda n: sized(0x0A, sized(0x22, b"\x12\x00" * n)),
        lambda n: b"\x7a\x00" * n,
        lambda n: b"\x7b\x7c" * n,
    ],
    ids=["labels", "costs", "unknown fields", "groups"],
)
def test_a_message_of_countless_fields_is_refused_unparsed(tmp_path, wrap):
    with Server(tmp_path) as server:
        message = wrap(30_000_000)
        seat = Seat(server.address, "learner")
        seat.send_bytes(message)
        assert "more fields than the limit" in exhausted(seat)
        seat = seated(server.address, **HOUSE)
        seat.send_bytes(message)
        assert "more fields than the limit" in seat.result().forfeits[0].detail
        assert peak_mib(server) < 300


@pytest.mark.parametrize("method", ["Records/ListResults", "Admin/ListTokens"])
def test_a_large_request_to_another_service_is_refused_unparsed(server, method):
    refused = pytest.raises(grpc.RpcError, match="2000000 bytes is over the limit")
    with grpc.insecure_channel(server.address) as channel, refused:
        list(channel.unary_stream(f"/arena.v1.{method}")(b"\x7a\x00" * 10**6))


def test_the_most_labels_pass(server):
    seated(server.address, room=new_room(), labels=["x"] * 10**6).call.cancel()


def test_a_client_that_never_reads_spends_only_its_own_clock(tmp_path):
    # All the news of this match would take 800 MB.
    settings = {"space": {"text": "arms:n=10000"}, "rounds": 10_000}
    settings |= {"feedback": "FEEDBACK_FULL", "move_seconds": 1, "bank_seconds": 0}
    messages = [{"join": {"against": {"text": "bernoulli"}, "settings": settings}}]
    messages += [{"move": {"round": round, "indices": [0]}} for round in range(1, 10_001)]
    with (
        Server(tmp_path) as server,
        connect({"address": server.address, "plaintext": 1}) as channel,
    ):
        call = channel.stream_stream("/arena.v1.Arena/PlayLearner")(
            pb.LearnerRequest(**message).SerializeToString() for message in messages
        )
        while not server.results():
            time.sleep(0.1)
        assert server.results()[0]["forfeits"][0]["rule"] == "out of time"
        assert peak_mib(server) < 150
        call.cancel()


def test_a_team_cannot_fill_the_disk_with_transcripts(tmp_path):
    play = "play --learner exp3 --against drifting --lanes 200 --rounds 5000 --invite"
    with hosting(tmp_path, "team-stored=1"):
        arena(f"{play} {tmp_path}/greedy --record")
        assert "--limit team-stored" in refusal(f"{play} {tmp_path}/greedy --record")
        assert "--limit team-stored" in refusal(f"{play} {tmp_path}/greedy")
        arena(f"{play} {tmp_path}/polite --record")
