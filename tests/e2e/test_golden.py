"""The golden data of database format 3 opens whole, on SQLite and on PostgreSQL."""

import csv
import io
import json
import shutil
from types import SimpleNamespace

import pytest
from competition import Host
from harness import ROOT, Server, arena, refusal, result
from local_postgres import execute_sql

GOLDEN = ROOT / "tests/golden/format3"


@pytest.fixture(params=["sqlite", "postgres"])
def golden(request, tmp_path, monkeypatch):
    """A copy of the data in the working directory, where the invites' address is valid."""
    source = GOLDEN / request.param
    shutil.copytree(source / "arena-data", tmp_path / "arena-data")
    for name in ("competition.toml", "roster.csv"):
        shutil.copy(GOLDEN / name, tmp_path)
    monkeypatch.chdir(tmp_path)
    flags = "--listen unix:socket --plaintext --competition competition.toml"
    if request.param == "postgres":
        url = request.getfixturevalue("postgres").create_database()
        execute_sql(url, (source / "dump.sql").read_text())
        flags += f" --database {url}"
    return SimpleNamespace(flags=flags, expected=source / "expected")


def get_invite_flag(directory, prefix):
    (invite,) = (directory / "arena-data/invites").glob(f"{prefix}-*.invite")
    return f"--invite {invite}"


def read_invites(directory):
    return {path.name: path.read_text() for path in directory.rglob("*.invite")}


def read_csv(text):
    return list(csv.DictReader(io.StringIO(text)))


def assert_contains(actual, expected):
    """Equality, except that an object of `actual` may have gained keys."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_contains(actual[key], value)
    elif isinstance(expected, list):
        for actual_item, expected_item in zip(actual, expected, strict=True):
            assert_contains(actual_item, expected_item)
    else:
        assert actual == expected


def test_every_output_is_unchanged_after_the_migration_and_after_a_restart(golden, tmp_path):
    expected = {path.name: path.read_text("utf-8", "replace") for path in golden.expected.iterdir()}
    invites = read_invites(tmp_path)
    host = Host("arena-data/admin.invite")
    sealed_id = json.loads(expected["sealed.json"])["id"]
    for _ in range(2):
        with Server(tmp_path, golden.flags):
            assert_contains(host.results(), json.loads(expected["results.json"]))
            team_results = result(f"results {get_invite_flag(tmp_path, 'red')}")
            assert_contains(team_results, json.loads(expected["team_results.json"]))
            standings = read_csv(host.host("standings"))
            assert_contains(standings, read_csv(expected["standings.csv"]))
            assert host.host("entries") == expected["entries.csv"]
            assert host.host("log").startswith(expected["log.csv"])
            assert arena(f"logs {sealed_id} {host.admin}") == expected["bot_log.txt"]
    assert read_invites(tmp_path) == invites


def test_transcripts_verify_and_tokens_keep_their_state(golden, tmp_path):
    host = Host("arena-data/admin.invite")
    expected = json.loads((golden.expected / "sealed.json").read_text())
    assert_contains(result(f"verify {golden.expected}/sealed.transcript"), expected)
    with Server(tmp_path, golden.flags):
        assert all(match["transcript_hash"] for match in host.results())
        host.verify_transcripts(tmp_path)
        arena(f"export {expected['id']} {get_invite_flag(tmp_path, 'red')} --out sealed")
        stored = (golden.expected / "sealed.transcript").read_bytes()
        assert (tmp_path / "sealed").read_bytes() == stored
        for team in ("blue", "green", "caf"):
            assert result(f"results {get_invite_flag(tmp_path, team)}")
        assert "revoked" in refusal(f"results {get_invite_flag(tmp_path, 'gray')}")
        played = result(f"play {get_invite_flag(tmp_path, 'blue')} --ranked --learner exp3")
        assert (played["fixture"]["phase"], played["ending"]) == ("practice", "completed")


def test_the_frozen_phase_stays_frozen(golden, tmp_path):
    rules = tmp_path / "competition.toml"
    rules.write_text(rules.read_text().replace("entries = 2", "entries = 3"))
    assert "'league' has an entry" in refusal(f"serve {golden.flags} --web off")


def test_a_transcript_verifies_although_its_game_is_now_refused():
    assert result(f"verify {GOLDEN}/imprecise.transcript")["rounds"] == 50
