"""The store's tests, run again on PostgreSQL."""

import os
import sys

import pytest
from database import Postgres
from harness import BUILD, ROOT, Server, refusal
from images import run

STORE_TESTS = ["test_records.py", "test_workers.py", "test_sealing.py", "test_access.py"]


@pytest.fixture(scope="module")
def url(postgres_image):
    with Postgres(postgres_image) as database:
        yield database.url


def test_the_cpp_tests_of_the_store(url):
    environment = os.environ | {"ARENA_TEST_POSTGRES": url}
    output = run(BUILD / "server_tests", "--gtest_filter=On/Store.*/postgres", env=environment)
    assert "[       OK ] On/Store.AStaleWorkerCanWriteNothing/postgres" in output


def test_the_end_to_end_tests_of_the_store(url):
    files = [ROOT / "tests/e2e" / name for name in STORE_TESTS]
    environment = os.environ | {"ARENA_TEST_POSTGRES": url}
    assert " passed" in run(sys.executable, "-m", "pytest", *files, env=environment, cwd=ROOT)


def test_a_wrong_password_is_refused_at_once_and_not_shown(url):
    message = refusal(f"worker --database {url.replace('@', 'wrong@')}")
    assert "password authentication failed" in message
    assert "wrong" not in message


def test_a_folder_keeps_to_its_kind_of_database(url, tmp_path):
    with Server(tmp_path, f"--listen 127.0.0.1:0 --database {url} --data shared"):
        pass
    with Server(tmp_path, "--listen 127.0.0.1:0 --data own"):
        pass
    assert "ran with --database" in refusal(f"serve --data {tmp_path}/shared")
    assert "ran without --database" in refusal(f"serve --data {tmp_path}/own --database {url}")
