import csv
import json
import sys
import time

import pytest
from harness import arena, refusal, result, start

GRID = """
rounds = [100, 2e4]
lanes = 16
learners = ["exp3ix", "hedge", { spec = "exp3", name = "=mix", gamma = [0.01, 0.1] }]
adversaries = ["bernoulli", "best-response"]
[[games]]
space = { spec = "arms", n = [2, 10] }
"""


def sweep(folder, text):
    (folder / "sweep.toml").write_text(text)
    return f"sweep {folder}/sweep.toml --out {folder}/out"


def rows(folder, name):
    with (folder / "out" / name).open() as file:
        return list(csv.DictReader(file))


def test_the_example_runs(tmp_path):
    arena(sweep(tmp_path, arena("sweep --example").replace("1e4, 1e5", "2e3")))
    assert len(rows(tmp_path, "results.csv")) == 5 * 3 * 2


def test_every_cell_is_played_or_explained_and_can_be_repeated(tmp_path):
    assert "--feedback full" in arena(sweep(tmp_path, GRID))
    played, skipped = rows(tmp_path, "results.csv"), rows(tmp_path, "skipped.csv")
    assert (len(played), len(skipped)) == (24, 8)
    assert {row["learner"] for row in played} == {
        "exp3ix",
        "'=mix (gamma=0.01)",
        "'=mix (gamma=0.1)",
    }
    assert len(rows(tmp_path, "lanes.csv")) == 24 * 16
    again = result(played[-1]["command"].removeprefix("arena "))
    assert again["mean_regret"] == float(played[-1]["mean_regret"])


@pytest.mark.parametrize("threads", [1, 2])
def test_a_killed_sweep_resumes_to_the_same_results(tmp_path, threads):
    command = sweep(tmp_path, GRID.replace("2e4", "6e4"))
    arena(command.replace("/out", "/unbroken"))
    cells = tmp_path / "out/cells"
    process = start(f"{command} --threads {threads}")
    while len(done := [file for file in cells.glob("*") if not file.suffix]) < 3:
        time.sleep(0.002)
    process.kill()
    process.communicate()
    assert not (tmp_path / "out/results.csv").exists()
    written = [file.stat().st_mtime_ns for file in done]

    arena(f"{command} --threads {threads}")
    assert [file.stat().st_mtime_ns for file in done] == written
    for file in (tmp_path / "unbroken").glob("*.*"):
        assert file.read_bytes() == (tmp_path / "out" / file.name).read_bytes(), file.name


def test_a_program_and_a_data_file_are_found_beside_the_sweep_and_never_stale(tmp_path):
    command = sweep(
        tmp_path,
        f"""rounds = 2
        learners = [{{ command = ["{sys.executable}", "-B", "bot.py"] }}, "fixed"]
        adversaries = "table:file=t.csv" """,
    )
    (tmp_path / "bot.py").write_text(
        "import bandit_arena as ba, choice\n"
        "ba.play(type('Bot', (ba.Learner,), {'act': lambda self: choice.ARM}))"
    )
    for arm, table, regrets in (
        (0, "5,0\n3,0", [8, 8]),
        (1, "5,0\n3,0", [0, 8]),
        (1, "0,5\n0,3", [8, 0]),
    ):
        (tmp_path / "choice.py").write_text(f"ARM = {arm}")
        (tmp_path / "t.csv").write_text(f"a,b\n{table}")
        arena(command)
        assert [float(row["mean_regret"]) for row in rows(tmp_path, "results.csv")] == regrets


# It logs each start, and runs hook.sh, if there is one, before the shortest match.
SHELL_LEARNER = """
read -r start
echo >>../starts
case $start in *'"rounds":2,'*) [ ! -e ../hook.sh ] || . ../hook.sh ;; esac
. ./lib/arm.sh
while read -r line; do case $line in *'"act"'*) echo $arm ;; esac; done
"""
SHELL_GRID = """
rounds = [2, 3]
lanes = 1
learners = [{{ command = ["sh", "bot.sh"]{} }}]
adversaries = "table:file=t.csv"
"""


def write_shell_sweep(directory, extra_keys=""):
    (directory / "lib").mkdir(parents=True)
    (directory / "bot.sh").write_text(SHELL_LEARNER)
    (directory / "lib/arm.sh").write_text("arm=0")
    (directory / "t.csv").write_text("a,b\n" + "1,0\n" * 3)
    return sweep(directory, SHELL_GRID.format(extra_keys)) + " --threads 1"


def run_until_killed(command, hook):
    """The longer match completes, and the program of the shorter one kills its parent."""
    hook.write_text("kill -KILL $PPID")
    process = start(command)
    process.communicate()
    assert process.returncode < 0
    hook.unlink()


def read_regrets(directory):
    return [float(row["mean_regret"]) for row in rows(directory, "results.csv")]


@pytest.mark.parametrize("extra_keys", ["", ', sources = ["lib"]', ', sources = "lib/arm.sh"'])
def test_a_resumed_sweep_reuses_no_result_of_edited_code(tmp_path, extra_keys):
    command = write_shell_sweep(tmp_path / "bot", extra_keys)
    run_until_killed(command, tmp_path / "hook.sh")
    (tmp_path / "bot/lib/arm.sh").write_text("arm=1")
    arena(command)
    assert read_regrets(tmp_path / "bot") == [0, 0]


def test_a_program_with_unchanged_sources_resumes(tmp_path):
    command = write_shell_sweep(tmp_path / "bot", ', sources = ["."]')
    run_until_killed(command, tmp_path / "hook.sh")
    for _ in range(2):
        arena(command)
        assert (tmp_path / "starts").read_text().count("\n") == 3
        assert read_regrets(tmp_path / "bot") == [2, 3]


def test_a_result_is_not_cached_if_its_sources_changed_during_the_match(tmp_path):
    command = write_shell_sweep(tmp_path / "bot", ', sources = ["lib"]')
    (tmp_path / "hook.sh").write_text("mv lib old; cp -r ../new lib")
    (tmp_path / "new").mkdir()
    (tmp_path / "new/arm.sh").write_text("arm=1")
    arena(command)
    (tmp_path / "hook.sh").unlink()
    (tmp_path / "bot/lib").rename(tmp_path / "bot/edited")
    (tmp_path / "bot/old").rename(tmp_path / "bot/lib")
    arena(command)
    assert read_regrets(tmp_path / "bot") == [2, 3]


def test_the_command_of_a_match_between_two_programs_repeats_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    loop = """while read -r line; do case $line in *'"act"'*) echo "$0" ;; esac; done"""
    learner, adversary = (json.dumps(["sh", "-c", loop, move]) for move in ("1", "[0.25, 1]"))
    grid = f"""rounds = 4
        lanes = 1
        learners = [{{ command = {learner} }}]
        adversaries = [{{ command = {adversary} }}]
        games = [{{ space = "arms:n=2" }}]"""
    arena(sweep(tmp_path, grid))
    (row,) = rows(tmp_path, "results.csv")
    again = json.loads(arena(row["command"].replace("arena match", "match --json")))
    assert again["mean_regret"] == float(row["mean_regret"]) == 3


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("lanes =", "lane =", "line 3: there is no key 'lane' at the top; the choices are title"),
        ('"hedge"', '"hegde"', "line 4, learners: there is no learner 'hegde'; the choices are"),
        ("gamma", "gama", "line 4, learners: exp3 has no parameter 'gama'; its parameters are"),
        ("0.01,", "7,", "line 4, learners: exp3: gamma must be"),
        ('"hedge"', '"exp3ix"', "line 4, learners: 'exp3ix' comes twice"),
        ('"hedge"', '{ command = ["sh"], sources = "x" }', "line 4, sources: there is no file or"),
        ("100,", "-1,", "line 2, rounds: this must be a whole number"),
        ('"arms"', '"armz"', "line 7, space: there is no space 'armz'"),
        ('"bernoulli"', "bernoulli", "line 5: "),
        ("space =", 'feedback = "ful"\nspace =', "line 7, feedback: there is no feedback 'ful'"),
    ],
)
def test_a_mistake_gets_its_line_before_any_work(tmp_path, right, wrong, words):
    assert words in refusal(sweep(tmp_path, GRID.replace(right, wrong)))
    assert not (tmp_path / "out").exists()
