"""Markets, against published figures and sums done by hand."""

from pathlib import Path

import pytest
from harness import Server, arena, public_data, refusal, result


@pytest.mark.parametrize("remote", [False, True])
@pytest.mark.parametrize(
    ("adversary", "file", "field", "published"),
    [
        ("relatives", "nyse_o_relatives.csv", "best_loss", -5.523846370099),
        ("prices", "djia_prices.csv", "best_wealth", 1.252130314),
    ],
)
def test_the_best_portfolio_is_the_published_one(
    server: Server, remote: bool, adversary: str, file: str, field: str, published: float
) -> None:
    market = f"{adversary}:file={public_data(file)}"
    learner = "ogd --feedback full"
    if remote:
        match = server.meet(learner, market)
    else:
        match = result(f"match --learner {learner} --adversary {market}")
    assert match["lanes"][0][field] == pytest.approx(published, abs=1e-6)


def test_rebalancing_gains_where_no_asset_does(tmp_path: Path) -> None:
    file = tmp_path / "prices.csv"
    file.write_text("cash,stock\n1,10\n1,20\n1,10\n")
    command = f"match --learner fixed --adversary prices:file={file}"
    match = result(command)
    assert (match["rounds"], match["labels"]) == (2, ["cash", "stock"])
    assert match["lanes"][0]["wealth"] == pytest.approx(1)
    assert match["lanes"][0]["best_wealth"] == pytest.approx(1.5 * 0.75)
    assert "best wealth" in arena(command)


def test_a_price_of_zero_is_refused_with_its_place(tmp_path: Path) -> None:
    file = tmp_path / "prices.csv"
    file.write_text("cash,stock\n1,10\n\n1,0\n")
    message = refusal(f"match --learner fixed --adversary prices:file={file}")
    assert "row 4, column 'stock': a price must be positive" in message


def dated_prices(folder: Path, dates: list[str]) -> Path:
    file = folder / "prices.csv"
    rows = [f'"{date}",1,{price}\n' for date, price in zip(dates, [10, 20, 15], strict=True)]
    file.write_text("date,cash,stock\n" + "".join(rows))
    return file


@pytest.mark.parametrize("columns", ["", ",columns=cash+stock"])
@pytest.mark.parametrize(
    "dates",
    [
        ["2021-01-04", "2020-12-31", "2020-12-30"],
        ["2021-01-04 16:00", "2021-01-04 09:30", "2020-12-30 16:00"],
        ["01/04/2021", "12/31/2020", "12/30/2020"],
        ["04.01.2021", "31.12.2020", "30.12.2020"],
        ["Jan 4, 2021", "Dec 31, 2020", "Dec 30, 2020"],
    ],
)
def test_rows_are_played_oldest_first(tmp_path: Path, dates: list[str], columns: str) -> None:
    command = "match --learner fixed --adversary prices:file="
    for written, best_wealth in [(dates, 1), (dates[::-1], 1.5)]:
        match = result(f"{command}{dated_prices(tmp_path, written)}{columns}")
        assert match["lanes"][0]["best_wealth"] == pytest.approx(best_wealth)


def test_dates_that_may_run_either_way_are_a_question(tmp_path: Path) -> None:
    file = dated_prices(tmp_path, ["01/03/2020", "02/02/2020", "03/01/2020"])
    command = f"match --learner fixed --adversary prices:file={file}"
    assert "add dates=dmy or dates=mdy" in refusal(command)
    assert result(f"{command},dates=mdy")["lanes"][0]["best_wealth"] == pytest.approx(1.5)
