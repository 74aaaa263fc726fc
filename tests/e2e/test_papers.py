import csv

import pytest
from harness import arena, refusal

# At 100,000 rounds a bound is vacuous unless d = 2: it needs T > (15d)³, or T > (3d)⁶.
EXPECTED_VERDICTS = {
    "Table 1, arms, full information, oblivious: O(√T)": "holds",
    "Table 1, arms, full information, adaptive: O(√T)": "holds",
    "Table 1, arms, bandit, oblivious: O(√T)": "holds",
    "Table 1, arms, bandit, adaptive: Θ(T^(2/3)) for Exp3": "unclear",
    "Table 1, arms, bandit, adaptive: O(√(T log T))": "holds",
    "Table 1, every game: Ω(√T)": "holds",
    "Table 1, geometric, full information, oblivious: O(√T)": "holds",
    "Table 1, geometric, full information, adaptive: O(√T)": "holds",
    "Table 1, geometric, bandit, oblivious: O(T^(2/3))": "holds",
    "Table 1, geometric, bandit, adaptive: O(T^(2/3))": "unclear",
    "Theorem 1.1, d = 2: regret ≤ 15dM·T^(2/3)": "holds",
    "Theorem 1.1, d = 10: regret ≤ 15dM·T^(2/3)": "vacuous",
    "Theorem 3.1: adaptivity gains nothing against a forgetful learner": "holds",
    "Theorem 3.1, Remark: it gains much against one that reuses its noise": "holds",
    "§6, γ > T^(-1/3): Ω(T^(2/3)), at γ = T^(-1/6)": "holds",  # noqa: RUF001
    "§6, γ > T^(-1/3): Ω(T^(2/3)), at γ = 2·T^(-1/3)": "holds",  # noqa: RUF001
    "§6, γ ≤ T^(-1/3): Ω(T^(2/3)), at γ = T^(-1/3)": "holds",  # noqa: RUF001
    "§6, γ ≤ T^(-1/3): Ω(T^(2/3)), at γ = T^(-1/2)": "holds",  # noqa: RUF001
    "Flaxman, Kalai and McMahan, d = 2: regret ≤ 6Cd·T^(5/6)": "holds",
    "Flaxman, Kalai and McMahan, d = 5: regret ≤ 6Cd·T^(5/6)": "vacuous",
}


@pytest.mark.timeout(240)
def test_the_quick_run_gives_the_expected_verdict_on_every_claim(tmp_path):
    arena(f"reproduce --quick --out {tmp_path}")
    with (tmp_path / "claims.csv").open() as file:
        claims = list(csv.DictReader(file))
    assert [(row["claim"], row["verdict"]) for row in claims] == list(EXPECTED_VERDICTS.items())
    # "unclear" covers any noisy result, so these claims' exponents are checked too.
    unclear = [row["measurement"] for row in claims if row["verdict"] == "unclear"]
    assert [float(text.split()[1]) for text in unclear] == pytest.approx([0.696, 0.758], abs=0.02)
    assert "Theorem 3.1" in (tmp_path / "report.html").read_text()


def test_it_needs_a_folder():
    assert "--out DIR" in refusal("reproduce")
