"""Stored results and transcripts."""

import csv
import io
import json
import shutil
import sqlite3

import pytest
from harness import ROOT, Server, arena, new_room, opens_sqlite, refusal, result, result_of, start
from stock_client import Seat

GOLDEN = ROOT / "tests" / "golden" / "format1"


def stored(match):
    return match | {"bot_seed": None}


def test_results_survive_a_restart_and_come_in_three_forms(tmp_path):
    flags = "--listen 127.0.0.1:0 --data 'odd \"name\" =x'"
    with Server(tmp_path, flags) as server:
        assert server.results() == []
        name = "'=SUM(1), \"é\"'"
        matches = [
            result_of(server.play(f"--learner exp3 --against constant --rounds {n} --name {name}"))
            for n in (5, 6, 7)
        ]
    with Server(tmp_path, flags) as server:
        results = f"results --server {server.address}"
        assert server.results() == [stored(match) for match in reversed(matches)]
        assert matches[0]["id"] in arena(results)
        (row,) = csv.DictReader(io.StringIO(arena(f"{results} --csv --limit 1")))
        assert (row["learner"], row["rounds"]) == ('\'=SUM(1), "é"', "7")
        assert float(row["mean_regret"]) == matches[2]["mean_regret"]


def test_a_second_server_cannot_use_the_same_folder(tmp_path):
    with Server(tmp_path):
        assert "another process" in refusal(
            f"serve --listen 127.0.0.1:0 --data {tmp_path}/arena-data"
        )


def test_the_csv_of_rounds_adds_up_to_the_result(server, tmp_path):
    game = "--space subsets:n=4,k=2 --rounds 3000 --lanes 2 --record"
    match = result_of(server.play(f"--learner exp3 --against coin-flips {game}"))
    arena(f"export {match['id']} --server {server.address} --out {tmp_path}/rounds.csv")
    assert [file.name for file in tmp_path.iterdir()] == ["rounds.csv"]
    with (tmp_path / "rounds.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["lane"] == "1"]
    assert len(rows) == 3000
    for row in rows:
        assert float(row["loss"]) == sum(float(row[f"cost{i}"]) for i in row["decision"].split())
    totals = sorted(sum(float(row[f"cost{i}"]) for row in rows) for i in range(4))
    regret = sum(float(row["loss"]) for row in rows) - sum(totals[:2])
    assert regret == match["lanes"][1]["regret"]


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    "game",
    [
        "--learner bgd --adversary quadratic --rounds 500 --lanes 2",
        "--learner exp3ix --adversary bernoulli --rounds 400 --lanes 777",
        "--learner exp3 --adversary switching --space arms:n=257 --rounds 300 --lanes 31",
        "--learner uniform --adversary congestion --space grid:cols=30 --rounds 200 --lanes 99",
    ],
)
def test_a_match_in_process_can_be_recorded(tmp_path, game, threads):
    command = f"match {game} --threads {threads} --record --json"
    match = result_of(start(command, cwd=tmp_path))
    assert result(f"verify {tmp_path}/{match['id']}.transcript") == match


def test_nothing_of_a_running_match_can_be_fetched(tmp_path):
    with Server(tmp_path) as server:
        seat = Seat(
            server.address, "learner", against={"text": "bernoulli"}, settings={"record": True}
        )
        seat.move(1, indices=[0])
        seat.expect("observation")
        (file,) = (tmp_path / "arena-data" / "transcripts").iterdir()
        export = f"export {file.stem} --server {server.address} --out {tmp_path}/kept"
        (tmp_path / "kept").write_text("mine")
        assert "has ended" in refusal(export)
        assert (tmp_path / "kept").read_text() == "mine"
        assert server.results() == []
        seat.half_close()
        seat.result()
        (tmp_path / "kept").unlink()
        arena(export)


def test_recording_needs_both_seats_leave_and_enough_disk(server):
    play = f"play --server {server.address} --learner exp3"
    room = new_room()
    private = Seat(server.address, "adversary", room=room, settings={"record": False})
    private.expect("waiting")
    assert "recording" in refusal(f"{play} --room {room} --record")
    assert "to spare" in refusal(f"{play} --against constant --record --rounds 1e9 --lanes 65536")
    match = result(f"{play} --against constant --rounds 1")
    assert "without --record" in refusal(f"export {match['id']} --server {server.address} --out x")


@pytest.mark.parametrize("name", [file.stem for file in GOLDEN.glob("*.transcript")])
def test_transcripts_of_format_1_still_verify(name):
    expected = json.loads((GOLDEN / f"{name}.json").read_text())
    assert result(f"verify {GOLDEN}/{name}.transcript").items() >= expected.items()


@opens_sqlite
def test_a_database_of_format_1_still_opens_whole(tmp_path):
    (tmp_path / "arena-data").mkdir()
    shutil.copy(GOLDEN / "arena.db", tmp_path / "arena-data")
    with Server(tmp_path) as server:
        expected = json.loads((GOLDEN / "results.json").read_text())
        for found, kept in zip(server.results(), expected, strict=True):
            assert found.items() >= kept.items()


@opens_sqlite
def test_a_database_from_a_later_release_is_refused(tmp_path):
    with Server(tmp_path):
        pass
    with sqlite3.connect(tmp_path / "arena-data" / "arena.db") as database:
        database.execute("INSERT INTO schema_versions SELECT MAX(version) + 1 FROM schema_versions")
    assert "later release" in refusal(f"serve --listen 127.0.0.1:0 --data {tmp_path}/arena-data")


@pytest.mark.parametrize("later", ["1,0,1", "0.25,1,0", "-0,1,0"])
def test_a_transcript_keeps_every_cost_whether_or_not_it_is_a_coin(tmp_path, later):
    rows = ["0,1,1", "1,0,0", later, "0,0,1"]
    (tmp_path / "losses.csv").write_text("\n".join(["a,b,c", *rows]))
    with Server(tmp_path) as server:
        play = f"--learner exp3 --against table:file={tmp_path}/losses.csv --lanes 23 --record"
        match = result_of(server.play(play))
        arena(f"export {match['id']} --server {server.address} --out {tmp_path}/rounds.csv")
    lines = (tmp_path / "rounds.csv").read_text().splitlines()[1:]
    assert [line.split(",", 4)[4] for line in lines] == [row for row in rows for _ in range(23)]
