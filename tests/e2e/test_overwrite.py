"""No command's output replaces an input, an invite or any other file of the user's."""

import sys

import pytest
from harness import Server, arena, refusal, result_of

TABLE = "a,b\n1,0\n1,0\n"
GRID = 'rounds = 2\nlanes = 1\nlearners = ["fixed"]\nadversaries = "{}"\n'
GAUNTLET = "gauntlet --space ball:d=2 --feedback full --oblivious --rounds 1000 --lanes 8"


@pytest.fixture(autouse=True)
def _change_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    """A competition's directory, and the flag for its admin's invite."""
    directory = tmp_path_factory.mktemp("host")
    arena(f"competition init {directory}")
    with Server(directory, "--listen 127.0.0.1:0 --competition competition.toml") as server:
        yield directory, server, f"--invite {directory}/arena-data/admin.invite"


def assert_preserved(path, command, message):
    content = path.read_bytes()
    assert message in refusal(command)
    assert path.read_bytes() == content


@pytest.mark.parametrize("output_directory", [".", "link"])
def test_a_sweep_preserves_its_input_table(tmp_path, output_directory):
    (tmp_path / "link").symlink_to(tmp_path)
    (tmp_path / "results.csv").write_text(TABLE)
    (tmp_path / "s.toml").write_text(GRID.format("table:file=results.csv"))
    assert_preserved(tmp_path / "results.csv", f"sweep s.toml --out {output_directory}", "an input")
    assert not (tmp_path / "cells").exists()


def test_an_earlier_output_is_replaced_unless_it_is_an_input(tmp_path):
    (tmp_path / "s.toml").write_text(GRID.format("constant"))
    for _ in range(2):
        arena("sweep s.toml --out .")
    (tmp_path / "s.toml").write_text(
        GRID.format("table:file=curves.csv,columns=mean_regret+stderr")
    )
    assert_preserved(tmp_path / "curves.csv", "sweep s.toml --out .", "an input")
    program = f"--as learner -- {sys.executable} bot.py --data=lanes.csv"
    assert_preserved(tmp_path / "lanes.csv", f"{GAUNTLET} --out . {program}", "an input")


def test_a_gauntlet_replaces_its_earlier_output(tmp_path):
    for learner in ("ogd", "uniform"):
        arena(f"{GAUNTLET} --learner {learner} --out .")
    assert "--learner uniform" in (tmp_path / "gauntlet.json").read_text()


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("sweep s.toml", "lanes.csv"),
        ("sweep s.toml", "report.html"),
        (f"{GAUNTLET} --learner ogd", "gauntlet.json"),
        ("reproduce --quick", "claims.csv"),
        ("reproduce --quick", "results.csv"),
    ],
)
def test_an_experiment_rejects_an_unrelated_file_before_any_work(tmp_path, command, name):
    (tmp_path / "s.toml").write_text(GRID.format("constant"))
    (tmp_path / name).write_text("<!doctype html>\n" + TABLE)
    assert_preserved(tmp_path / name, f"{command} --out .", "not an earlier output")
    assert not (tmp_path / "cells").exists()


@pytest.mark.parametrize("export", ["standings", "entries", "log", "transcript", "csv"])
def test_an_export_replaces_only_an_earlier_export(host, tmp_path, export):
    directory, server, admin = host
    command = f"competition {export} {admin}"
    if export in ("transcript", "csv"):
        game = "--learner exp3 --against constant --rounds 3 --record"
        match = result_of(server.play(f"{admin} {game}"))
        command = f"export {match['id']} {admin} {'--csv' if export == 'csv' else ''}"
    for name in ("roster.csv", "arena-data/admin.invite", "arena-data/invites/index.csv"):
        assert_preserved(directory / name, f"{command} --out {directory / name}", "already exists")
    (tmp_path / "exported").touch()
    for _ in range(2):
        arena(f"{command} --out exported")
    assert [path.name for path in tmp_path.iterdir()] == ["exported"]
    assert (tmp_path / "exported").read_bytes()


@pytest.mark.parametrize("command", ["competition add Green", "tokens issue Green"])
def test_no_token_is_issued_if_its_invite_cannot_be_written(host, command):
    directory, _, admin = host
    tokens = arena(f"tokens list {admin}")
    for name in ("roster.csv", "arena-data/admin.invite"):
        path = directory / name
        assert_preserved(path, f"{command} {admin} --out {path}", "already exists")
    assert "No such file" in refusal(f"{command} {admin} --out absent/green.invite")
    assert arena(f"tokens list {admin}") == tokens
