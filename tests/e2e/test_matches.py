"""Whole matches through a server."""

import pytest
from harness import Server, new_room, public_data, refusal, result, result_of


def numbers(match):
    return match["lanes"], match["curve"]


@pytest.mark.parametrize(
    ("learner", "adversary", "game"),
    [
        ("exp3ix", "bernoulli", "--lanes 7"),
        ("exp3", "best-response", "--space arms:n=3,low=-2,high=5"),
        ("hedge", "punish-last", "--feedback full --lanes 2"),
        ("mcmahan-blum", "traffic-gods", "--space grid:rows=3,cols=4 --lanes 3"),
        ("fpl-gr", "best-response", "--space subsets:n=6,k=2 --feedback semi-bandit --lanes 2"),
        ("fpl-gr", "congestion", "--space grid:rows=3,cols=3 --feedback semi-bandit --lanes 2"),
        ("mcmahan-blum", "best-response", "--space ball:d=3 --feedback one-bit --lanes 2"),
        ("bgd", "random-convex", "--space box:d=3 --costs max-affine:pieces=3 --lanes 2"),
        ("exp3ix", "coin-flips", "--oblivious --lanes 300"),
    ],
)
def test_one_seed_gives_one_match_everywhere(server, learner, adversary, game):
    game += " --rounds 1200 --seed 11"
    expected = numbers(result(f"match --learner {learner} --adversary {adversary} {game}"))
    game += " --record"
    for seat in (
        f"--learner {learner} --against {adversary}",
        f"--adversary {adversary} --against {learner}",
    ):
        assert numbers(result_of(server.play(f"{seat} {game}"))) == expected
    assert numbers(server.meet(f"{learner} {game}", f"{adversary} --seed 11")) == expected


@pytest.mark.parametrize(
    ("name", "options", "best_loss", "best"),
    [
        ("opera_ape_loss.csv", "", 2.257045850943, "gam"),
        ("wifi_or_cellular.csv", ",values=rewards", -390.964214529, "WiFi bit rate (Mbps)"),
    ],
)
def test_public_tables_give_their_known_answers(server, name, options, best_loss, best):
    table = f"table:file={public_data(name)}{options}"
    for match in (
        result(f"match --learner hedge --feedback full --adversary {table}"),
        result_of(server.play(f"--learner hedge --feedback full --against {table}")),
        server.meet("hedge --feedback full", table),
    ):
        assert match["lanes"][0]["best_loss"] == pytest.approx(best_loss, rel=2e-12, abs=0)
        assert match["lanes"][0]["best"] == best


def test_the_reported_seeds_repeat_a_remote_match(server):
    flags = "--learner exp3 --against bernoulli --rounds 500 --lanes 3"
    first = result_of(server.play(flags))
    again = server.play(f"{flags} --seed {first['seed']} --bot-seed {first['bot_seed']}")
    assert numbers(result_of(again)) == numbers(first)


def test_a_published_network_travels_to_both_remote_seats(server):
    space = f"paths:file={public_data('Anaheim_net.tntp')},from=1,to=38"
    match = server.meet(f"uniform --space {space} --rounds 10 --record", "free-flow")
    assert match["lanes"][0]["best_loss"] / 10 == pytest.approx(12.943779842, abs=1e-9)


def test_a_tables_game_yields_to_what_the_learner_states(server, tmp_path):
    (tmp_path / "t.csv").write_text("a,b\n5,7\n6,9\n9,2\n")
    match = server.meet("exp3 --rounds 2 --space arms:n=2", f"table:file={tmp_path}/t.csv")
    assert (match["space"], match["lanes"][0]["best_loss"]) == ("arms:n=2,low=2,high=9", 11)


def test_a_conflict_refuses_the_newcomer_alone(server):
    room = new_room()
    waiting = server.play(f"--room {room} --learner exp3 --rounds 5")
    assert "Waiting" in waiting.stderr.readline()
    play = f"play --server {server.address} --room {room}"
    assert "rounds ('6' against '5')" in refusal(f"{play} --adversary constant --rounds 6")
    assert "another learner" in refusal(f"{play} --learner exp3")
    result(f"{play} --adversary constant --lanes 2")
    match = result_of(waiting)
    assert (match["rounds"], len(match["lanes"])) == (5, 2)


def test_a_bot_that_cannot_play_is_refused_before_round_one(server):
    room = new_room()
    seats = [
        server.play(f"--room {room} --{bot}") for bot in ("learner hedge", "adversary constant")
    ]
    for seat in seats:
        out, err = seat.communicate()
        assert (out, seat.returncode) == ("", 1)
        assert "--feedback full" in err
    play = f"play --server {server.address}"
    assert "--feedback full" in refusal(f"{play} --adversary constant --against hedge")
    assert "no space 'armz'" in refusal(f"{play} --learner exp3 --room {room} --space armz")


def test_many_matches_run_at_once(server):
    flags = [f"--rounds 300 --seed {seed} --learner exp3ix" for seed in range(24)]
    running = [server.play(f"{each} --against best-response") for each in flags]
    for each, process in zip(flags, running, strict=True):
        expected = result(f"match {each} --adversary best-response")
        assert numbers(result_of(process)) == numbers(expected)


def test_a_stopping_server_interrupts_and_blames_nobody(tmp_path):
    with Server(tmp_path, "--listen 127.0.0.1:0 --drain 0.1s") as server:
        waiting = server.play("--learner exp3 --room lonely")
        assert "Waiting" in waiting.stderr.readline()
        playing = server.play("--learner exp3 --against bernoulli --rounds 1e9")
        server.await_log("1000000000 rounds")
    out, _ = playing.communicate()
    assert '"ending":"interrupted"' in out
    assert '"forfeits":[]' in out
    assert "shutting down" in waiting.communicate()[1]


def test_the_threads_change_no_number(server):
    game = "--learner exp3ix --rounds 300 --lanes 777 --seed 5"
    results = [result(f"match {game} --adversary best-response --threads {n}") for n in (1, 2, 5)]
    whole = result_of(server.play(f"{game} --against best-response"))
    for split in results:
        assert (split["lanes"], split["curve"]) == (whole["lanes"], whole["curve"])
