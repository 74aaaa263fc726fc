"""The protocol's rules, as a client that we did not write meets them."""

import json
import math

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)
from harness import new_room, result_of
from stock_client import Seat, game_pb

GAME = {"space": {"text": "arms:n=2"}, "rounds": 10, "lanes": 2, "record": True}
GOOD = {"learner": {"indices": [0, 1]}, "adversary": {"values": [0, 1, 1, 0]}}
HOUSE = {"learner": {"text": "constant"}, "adversary": {"text": "fixed"}}


def sit(server, side, **settings):
    return Seat(server.address, side, against=HOUSE[side], settings=GAME | settings)


def test_health_and_reflection_are_served(server):
    with grpc.insecure_channel(server.address) as channel:
        request = health_pb2.HealthCheckRequest(service="arena.v1.Arena")
        reply = health_pb2_grpc.HealthStub(channel).Check(request)
        assert reply.status == reply.SERVING
        assert "arena.v1.Arena" in ProtoReflectionDescriptorDatabase(channel).get_services()


def test_health_knows_no_other_service(server):
    with grpc.insecure_channel(server.address) as channel:
        health = health_pb2_grpc.HealthStub(channel)
        request = health_pb2.HealthCheckRequest(service="other")
        with pytest.raises(grpc.RpcError) as refusal:
            health.Check(request)
        assert refusal.value.code() == grpc.StatusCode.NOT_FOUND
        reply = next(health.Watch(request))
        assert reply.status == reply.SERVICE_UNKNOWN


@pytest.mark.parametrize("side", GOOD)
def test_a_seat_may_send_everything_at_once_and_close(server, side):
    seat = sit(server, side)
    for round in range(1, 11):
        seat.move(round, **GOOD[side])
    seat.half_close()
    assert seat.result().ending == game_pb.ENDING_COMPLETED


def test_a_seat_that_sends_past_the_window_is_kept_waiting(server):
    room = new_room()
    eager = Seat(server.address, "adversary", room=room, settings=GAME | {"rounds": 3000})
    for round in range(1, 3001):
        eager.move(round, **GOOD["adversary"])
    learner = server.play(f"--room {room} --learner exp3")
    assert eager.result().ending == game_pb.ENDING_COMPLETED
    assert result_of(learner)["rounds_played"] == 3000


def batch(rounds, cost=lambda round: 0):
    return {"moves": [{"round": round, "values": [cost(round)] * 4} for round in rounds]}


def test_moves_may_share_a_message(server):
    seat = sit(server, "adversary", rounds=5, oblivious=True)
    seat.send(batch=batch([1, 2, 3], lambda round: round / 8))
    seat.send(batch=batch([3, 4], lambda round: 1))  # The first move for round 3 is final.
    seat.move(5, values=[0.5] * 4)
    assert seat.result().loss == [2.25, 2.25]


@pytest.mark.parametrize(
    ("moves", "round", "words"),
    [
        (batch([1, 2, 3, 4], lambda round: 2 * (round == 3)), 3, "cost 0 is 2"),
        (batch([1, 2, 4]), 3, "round 3 was next"),
        (batch(range(1, 1026)), 1025, "window of 1024"),
        (batch([]), 1, "holds no move"),
    ],
)
def test_a_fault_in_a_shared_message_forfeits_in_its_own_round(server, moves, round, words):
    seat = sit(server, "adversary", rounds=2000, oblivious=True)
    seat.send(batch=moves)
    (forfeit,) = seat.result().forfeits
    assert forfeit.round == round
    assert words in forfeit.message


def test_a_seat_that_comes_back_need_not_repeat_a_shared_message(server):
    secret = new_room()
    join = {"against": HOUSE["adversary"], "settings": GAME, "secret": secret}
    seat = Seat(server.address, "adversary", **join)
    seat.send(batch=batch([1, 2, 3]))
    seat.expect("reveal")
    seat.close()
    back = Seat(server.address, "adversary", secret=secret, heard=1)
    assert back.expect("resumed").next_round == 4
    back.send(batch=batch(range(4, 11)))
    assert back.result().ending == game_pb.ENDING_COMPLETED


def test_declining_does_not_undo_a_fault(server):
    room = new_room()
    learner, adversary = (Seat(server.address, side, room=room, settings=GAME) for side in GOOD)
    learner.move(7, **GOOD["learner"])
    learner.send(decline={"reason": "second thoughts"})
    learner.expect("start")
    for round in range(1, 11):
        adversary.move(round, **GOOD["adversary"])
    assert adversary.result().ending == game_pb.ENDING_LEARNER_FORFEIT


def test_the_first_move_for_a_round_is_final(server):
    seat = sit(server, "adversary", rounds=2)
    for round, cost in ((1, 0.25), (1, 1), (2, 0.5)):
        seat.move(round, values=[cost] * 4)
    assert seat.result().loss == [0.75, 0.75]


def test_a_client_can_find_its_way_from_the_games_description(server):
    roads = {"text": "paths:file=r,from=7,to=9", "file": b"from,to,time\n8,9,2\n9,7,1\n7,8,3\n"}
    seat = Seat(
        server.address,
        "learner",
        against={"text": "free-flow"},
        settings={"space": roads, "rounds": 1},
    )
    network = seat.expect("start").game.network
    route, node = [], network.source
    while node != network.target:
        route.append(list(network.tails).index(node))
        node = network.heads[route[-1]]
    seat.move(1, indices=route, lengths=[len(route)])
    assert seat.result().loss == [sum(network.times[link] for link in route)] == [5]


@pytest.mark.parametrize(
    ("space", "file", "field", "numbers"),
    [
        ("points", b"x,y\n0.5,2\n-1,0.25\n", "points", [0.5, 2, -1, 0.25]),
        ("polytope", b"a,b\n2,1\n-1,3\n", "constraints", [1, 0.5, -1, 3]),
    ],
)
def test_a_space_from_a_file_is_described(server, space, file, field, numbers):
    seat = sit(server, "learner", space={"text": f"{space}:file=f", "file": file})
    assert getattr(seat.expect("start").game, field) == pytest.approx(numbers)


def costs(*values):
    return lambda seat: seat.move(3, values=values)


FAULTS = {
    "nan": ("adversary", costs(0, 0, 0, math.nan), "lane 1 (illegal move): cost 1 is nan"),
    "infinity": ("adversary", costs(math.inf, 0, 0, 0), "lane 0 (illegal move): cost 0 is inf"),
    "range": ("adversary", costs(0, 0, 1.5, 0), "lane 1 (illegal move): cost 0 is 1.5"),
    "length": ("adversary", costs(0, 0, 0), "all lanes (illegal move): the move's length is 3"),
    "arm": ("learner", lambda s: s.move(3, indices=[0, 2]), "lane 1 (illegal move): there is no"),
    "empty": ("learner", lambda s: s.move(3), "all lanes (illegal move): the move's length is 0"),
    "absent": ("learner", lambda s: s.send(), "all lanes (illegal move): its message holds no"),
    "round": ("learner", lambda s: s.move(4, indices=[0, 0]), "all lanes (wrong round)"),
    "silence": ("learner", lambda s: None, "all lanes (out of time)"),
    "closed": ("adversary", Seat.half_close, "all lanes (left)"),
    "garbage": ("learner", lambda s: s.send_bytes(b"\xff\xff"), "all lanes (left)"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_forfeits_that_match_alone(server, fault):
    side, misbehave, words = FAULTS[fault]
    bystander = sit(server, "learner", rounds=1)
    bystander.expect("start")

    seat = sit(server, side, move_seconds=0.5, bank_seconds=0)
    seat.move(1, **GOOD[side])
    seat.move(2, **GOOD[side])
    misbehave(seat)
    assert f"the {side} forfeits in round 3, {words}" in seat.expect("forfeit").message
    result = seat.result()
    assert game_pb.Ending.Name(result.ending) == f"ENDING_{side.upper()}_FORFEIT"
    charge = 8 if side == "learner" else -8
    assert getattr(result, f"{side}_score") == result.mean_regret + charge

    bystander.move(1, **GOOD["learner"])
    assert bystander.result().ending == game_pb.ENDING_COMPLETED


@pytest.mark.parametrize(
    ("victim", "side"), [("adversary constant", "learner"), ("learner fixed", "adversary")]
)
def test_a_stand_in_finishes_for_a_killed_process(server, victim, side):
    room = new_room()
    process = server.play(f"--room {room} --{victim} --return-time 0.2")
    seat = Seat(server.address, side, room=room, settings=GAME)
    news = "observation" if side == "learner" else "reveal"
    for round in range(1, 11):
        seat.move(round, **GOOD[side])
        assert seat.expect(news).round == round
        if round == 3:
            process.kill()
            process.communicate()
    result = seat.result()
    (forfeit,) = result.forfeits
    assert forfeit.breach == game_pb.BREACH_LEFT
    assert forfeit.round in (4, 5)  # Its move for round 4 may have left in time.
    assert result.curve[-1].round == 10
    assert getattr(result, f"{side}_score") == result.mean_regret


def test_only_the_callers_own_forfeit_fails_the_command(server):
    room = new_room()
    process = server.play(f"--room {room} --learner exp3 --rounds 50")
    cheat = Seat(server.address, "adversary", room=room)
    cheat.move(1, values=[2])
    assert result_of(process)["ending"] == "adversary_forfeit"

    late = server.play("--learner exp3 --against constant --startup-time 0 --move-time 0 --bank 0")
    out, err = late.communicate()
    assert (late.returncode, json.loads(out)["ending"]) == (1, "learner_forfeit")
    assert "out of time" in err


def test_a_room_is_freed_when_its_guest_goes(server):
    room = new_room()
    gone = Seat(server.address, "learner", room=room)
    gone.expect("waiting")
    gone.call.cancel()
    process = server.play(f"--room {room} --adversary constant")
    assert "Waiting" in process.stderr.readline()
    process.kill()
    process.communicate()


@pytest.mark.parametrize(
    ("join", "words"),
    [
        ({"name": "x"}, "a house bot to play against, or a room"),
        ({"against": {"text": f"table:file={__file__}"}}, "is not attached"),
        ({"room": "r", "settings": {"move_seconds": math.nan}}, "a time must be"),
        ({"room": "r", "settings": {"feedback": 77}}, "feedback 77"),
        ({"room": "r", "settings": {"lanes": 70_000}}, "limit of 65536"),
        ({"room": "r" * 999}, "limit of 200"),
    ],
)
def test_a_bad_join_is_refused_with_the_reason(server, join, words):
    assert words in Seat(server.address, "learner", **join).refusal().details()


def test_the_first_message_must_be_a_join(server):
    seat = Seat(server.address, "learner")
    seat.move(1, indices=[0])
    assert "must be a Join" in seat.refusal().details()
