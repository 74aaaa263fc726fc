"""The memory and the work that a request can cause are bounded, and its estimate covers them."""

import os
import random

import pytest
from harness import refusal, result
from random_requests import MAX_RATIO, Benchmark, MeasuredServer
from request_generator import Request

pytestmark = pytest.mark.skipif(
    "ASAN_OPTIONS" in os.environ, reason="AddressSanitizer cannot run in a capped address space"
)


def make_request(seat, against, space, lanes, labels=(), **settings):
    settings = {"space": space, "costs": [], "lanes": lanes, "rounds": 1} | settings
    join = {"settings": settings, "labels": list(labels)}
    if against is None:
        return Request(join | {"room": "r"}, ["learner", "adversary"], "room")
    return Request(join | {"against": {"text": against}}, [seat], against)


def make_polytope(row_count, dimension):
    rng = random.Random(1)
    rows = [[round(rng.gauss(0, 1), 3) for _ in range(dimension)] for _ in range(row_count)]
    file = "".join(",".join(map(str, row)) + ",1\n" for row in rows)
    return {"text": "polytope:file=rows", "file": file.encode()}


def test_random_requests_stay_within_their_estimates():
    with Benchmark(max_cpu_seconds=2) as benchmark:
        for measurement in benchmark.measure_random_requests(50, seed=1, max_numbers=2**20):
            assert measurement.ratio <= MAX_RATIO, measurement


LONG_LABELS = [f"c{i}".ljust(190, "x") for i in range(128)]
LARGE_REQUESTS = {
    "long labels": ("uniform", {"text": "subsets:n=128,k=127"}, 8192, LONG_LABELS),
    "listed decisions": ("accounts", {"text": "subsets:n=15,k=7"}, 1300),
}


@pytest.mark.parametrize("name", LARGE_REQUESTS)
def test_the_estimate_covers_results_and_built_in_bots(name):
    with Benchmark() as benchmark:
        measurement = benchmark.measure(make_request("adversary", *LARGE_REQUESTS[name]))
    assert 0 < measurement.ratio <= MAX_RATIO, measurement


def test_the_estimate_covers_a_recorded_match_in_its_steady_state():
    space = {"text": "simplex:n=1024"}
    request = make_request(
        "adversary", "scrible", space, 512, rounds=24, record=True, oblivious=True
    )
    with Benchmark() as benchmark:
        assert 0 < benchmark.measure(request).ratio <= MAX_RATIO


def test_descriptions_are_truncated_only_past_their_limit(tmp_path):
    table = tmp_path / "table.csv"
    table.write_text(",".join(LONG_LABELS) + "\n" + "0," * 127 + "1\n")
    match = f"match --adversary table:file={table} --learner uniform --space subsets:n=128,k=127"
    description = ", ".join(LONG_LABELS[:127])
    assert result(match)["lanes"][0]["best"] == description
    lanes = result(f"{match} --lanes 1024")["lanes"]
    assert {lane["best"] for lane in lanes} == {description[: 2**24 // 1024] + "…"}


def test_work_over_the_limit_is_rejected_before_round_1():
    space = make_polytope(120, 30)
    convex = {"costs": [{"text": "quadratic:rows=100"}]}
    cases = [
        (make_request("learner", "constant", space, 65_536), "finding the best point would take"),
        (make_request("adversary", "scrible", make_polytope(40, 8), 65_536), "MiB of memory"),
        (make_request("adversary", "fixed", space, 256, **convex), "validating a remote adversary"),
        (make_request("learner", "random-convex", space, 256, **convex), "MiB of memory"),
        (make_request("learner", "best-response", space, 30_000), "a round would take"),
        (
            make_request(None, None, make_polytope(150, 20), 60_000),
            "the learner's stand-in: uniform cannot play",
        ),
    ]
    with MeasuredServer("--limit memory=0") as server:
        for request, expected in cases:
            assert expected in server.play_expecting_error(request), request.describe()


def test_scrible_on_the_largest_polytope_is_rejected(tmp_path):
    path = tmp_path / "rows.csv"
    path.write_bytes(make_polytope(480, 100)["file"])
    game = f"--space polytope:file={path} --lanes 65536"
    assert "over the limit of 2e+10" in refusal(
        f"match --learner scrible --adversary constant {game}"
    )
