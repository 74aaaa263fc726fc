import pytest
from harness import refusal, result

SMALL = "--space arms:n=2 --rounds 2e4"


def worst(flags):
    return result(f"gauntlet {flags}")["confirmed"][0]


def test_it_drives_loss_form_exp3_to_linear_regret_and_can_repeat_that():
    found = worst(f"--learner exp3:form=loss {SMALL}")
    assert found["growth"]["exponent"] - found["growth"]["margin"] > 0.85
    match = found["matches"][-1]
    assert result(match["command"].removeprefix("arena"))["mean_regret"] == match["mean_regret"]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_it_finds_an_attack_that_succeeds_on_few_lanes(seed):
    flags = f"--learner tsallis-inf --space arms:n=2 --rounds 1e4 --lanes 32 --seed {seed}"
    confirmed = result(f"gauntlet {flags}")["confirmed"]
    assert "threshold:target=tsallis-inf" in [found["adversary"] for found in confirmed]
    # Another `target` may rank first. The adversaries other than `threshold` reach about 75.
    assert confirmed[0]["matches"][-1]["mean_regret"] > 150


def test_exp3ix_stays_near_the_square_root():
    found = worst(f"--learner exp3ix {SMALL}")
    # At 200 rounds a gap of 0.1 can cost only about 10, which steepens the fit over all horizons.
    assert found["late_growth"]["exponent"] == pytest.approx(0.5, abs=0.1)
    assert all(match["mean_regret"] < 1.5 * match["rounds"] ** 0.5 for match in found["matches"])


def test_the_search_improves_on_the_defaults():
    # The leader loses T/2 to ftl-killer, less a share of its opening cost, which starts at ½.
    found = worst(
        "--learner ftl --feedback full --oblivious --space arms:n=2 --rounds 1e4 --lanes 32"
    )
    assert found["adversary"].startswith("ftl-killer:opening=")
    assert found["matches"][-1]["mean_regret"] > 4999.9


def test_it_keeps_to_the_game_and_writes_a_report(tmp_path):
    flags = "--learner ogd --space ball:d=2 --feedback full --oblivious --rounds 1000 --lanes 8"
    found = result(f"gauntlet {flags} --out {tmp_path}")
    assert {challenge["adversary"] for challenge in found["field"]} == {"constant", "coin-flips"}
    assert {"best-response", "quadratic", "table"} <= found["absent"].keys()
    assert "ogd" in (tmp_path / "report.html").read_text()


def test_a_program_that_forfeits_gets_the_command_to_see_it_again(tmp_path):
    (tmp_path / "bot.sh").write_text("exit 3")
    flags = "gauntlet --as learner --space ball:d=2 --oblivious --rounds 1000 --lanes 8"
    assert "To see it again: arena match" in refusal(f"{flags} -- sh {tmp_path}/bot.sh")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "give the learner"),
        ("--as adversary -- true", "give the learner"),
        ("--learner exp4", "exp3ix"),
        ("--learner hedge", "--feedback full"),
        ("--learner exp3 --rounds 999", "at least 1000 rounds"),
    ],
)
def test_refusals(flags, message):
    assert message in refusal(f"gauntlet {flags}")
