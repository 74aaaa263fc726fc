"""Real files give the right result or a question, and a run says what it read."""

import gzip
import re

import bandit_arena as ba
import numpy as np
import pandas as pd
import pytest
from harness import ROOT, arena, refusal, result, start

PRICES = "match --learner ogd --feedback full --adversary prices:file="
LOSSES = "day,a,b,note\n2024-01-03,0.25,1,x\n2024-01-02,0.5,0,y\n"
NETWORK = "from,to,time\nHome,Bridge,1\nbridge,Work,1\nHome,Work,5\n"


def make_prices(asset_count=3, row_count=40):
    steps = np.random.default_rng(1).normal(0, 0.03, (row_count, asset_count))
    index = pd.date_range("2024-01-02", periods=row_count, name="Date")
    return pd.DataFrame(100 * np.exp(steps.cumsum(0)), index, map("S{}".format, range(asset_count)))


def get_stderr(command):
    process = start(command)
    _, stderr = process.communicate()
    assert process.returncode == 0, stderr
    return stderr


def get_wealths(spec):
    lane = result(f"{PRICES}{spec}")["lanes"][0]
    return lane["wealth"], lane["best_wealth"]


@pytest.mark.parametrize(
    "write",
    [
        lambda frame, path: np.savetxt(path, frame),
        lambda frame, path: np.savetxt(path, frame, header="a b c"),
        lambda frame, path: frame.to_csv(path, compression="gzip"),
        lambda frame, path: frame.reset_index().to_csv(path),
        lambda frame, path: frame.reset_index().sample(frac=1, random_state=1).to_csv(path),
        lambda frame, path: frame.tz_localize("Europe/Paris")[::-1].to_csv(path),
        lambda frame, path: frame.set_axis([7203, 6758, 9984], axis=1).to_csv(path),
        lambda frame, path: pd.concat({"Close": frame}, axis=1, names=["Price", "Ticker"]).to_csv(
            path
        ),
    ],
    ids=["savetxt", "header", "gzip", "index", "shuffled", "reversed", "numbers", "levels"],
)
def test_what_numpy_and_pandas_write_is_read(tmp_path, write):
    make_prices().to_csv(tmp_path / "clean")
    write(make_prices(), tmp_path / "written")
    assert get_wealths(tmp_path / "written") == get_wealths(tmp_path / "clean")


def test_binary_files_are_named_and_a_gzip_bomb_is_refused(tmp_path):
    np.save(tmp_path / "prices.npy", make_prices())
    assert "numpy.savetxt" in refusal(f"{PRICES}{tmp_path}/prices.npy")
    (tmp_path / "bomb").write_bytes(gzip.compress(b"1\n" * (1 << 20)) * 40)
    assert "once decompressed" in refusal(f"{PRICES}{tmp_path}/bomb")


def test_every_kind_of_run_says_what_it_read(tmp_path, server, capfd):
    (tmp_path / "t.csv").write_text(LOSSES)
    table = f"table:file={tmp_path}/t.csv,values=rewards"
    expected = (
        "2 rounds, taken as rewards; columns used: a, b; ignored: day, note; "
        "time: 2024-01-02 to 2024-01-03; rows reordered\n"
    )
    (tmp_path / "sweep.toml").write_text(
        f'rounds = 2\nlearners = ["exp3"]\nadversaries = ["{table}"]\n'
    )
    for command in [
        f"match --learner exp3 --adversary {table}",
        f"play --server {server.address} --learner exp3 --against {table}",
        f"play --server {server.address} --adversary {table} --against exp3",
        f"sweep {tmp_path}/sweep.toml --out {tmp_path}/out",
    ]:
        assert get_stderr(command).count(expected) == 1, command

    class First(ba.Learner):
        def act(self):
            return 0

    ba.play(First, against=table, server=server.address)
    assert expected in capfd.readouterr().err


def test_a_learner_is_told_nothing_of_a_remote_adversarys_file(tmp_path, server):
    (tmp_path / "t.csv").write_text(LOSSES)
    adversary = server.play(f"--room files --adversary table:file={tmp_path}/t.csv")
    assert "t.csv" not in get_stderr(f"play --server {server.address} --room files --learner exp3")
    assert "t.csv" in adversary.communicate()[1]


def test_a_counting_column_of_points_is_a_question(tmp_path):
    (tmp_path / "p.csv").write_text("x,y\n1,0.5\n2,0.1\n3,0.9\n")
    command = f"match --learner uniform --adversary constant --space points:file={tmp_path}/p.csv"
    assert "columns=1+2 to use it" in refusal(command)
    assert "3 points; columns used: x, y" in get_stderr(f"{command},columns=1+2")


def test_nodes_that_differ_in_case_are_a_question(tmp_path):
    (tmp_path / "n.csv").write_text(NETWORK)
    command = "match --learner uniform --adversary free-flow --rounds 1 "
    command += f"--space paths:file={tmp_path}/n.csv,from=Home,to=Work"
    assert "add case=insensitive" in refusal(command)
    assert result(f"{command},case=insensitive")["lanes"][0]["best_loss"] == 2
    assert result(f"{command},case=sensitive")["lanes"][0]["best_loss"] == 5


@pytest.mark.parametrize("name", ["points", "paths"])
def test_a_stored_transcript_of_an_ambiguous_file_verifies(name):
    assert result(f"verify {ROOT}/tests/golden/format3/ambiguous/{name}.transcript")["rounds"] == 20


def test_the_best_portfolio_lists_no_residue(tmp_path):
    make_prices(asset_count=30, row_count=300).to_csv(tmp_path / "prices.csv")
    output = arena(f"{PRICES}{tmp_path}/prices.csv")
    weights = [float(weight) for weight in re.findall(r"([\d.e-]+) of S\d+", output)]
    assert sum(weights) == pytest.approx(1, abs=1e-4)
    assert min(weights) > 1e-3
