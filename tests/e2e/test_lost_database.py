"""A server does not start a new database beside the invites or transcripts of a lost one."""

import shutil

import pytest
from harness import ROOT, Server, Worker, refusal, start
from local_postgres import execute_sql

GOLDEN = ROOT / "tests/golden/format3"


def read_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def assert_server_is_refused(data_directory, expected_message, flags=""):
    files = read_files(data_directory)
    server = start(f"serve --listen 127.0.0.1:0 --web off --secure --data {data_directory} {flags}")
    try:
        assert server.stdout.readline() == ""
    finally:
        server.kill()
        _, message = server.communicate()
    assert expected_message in message
    assert read_files(data_directory) == files


@pytest.mark.parametrize("state", ["missing", "empty"])
@pytest.mark.parametrize("kept", ["admin.invite", "invites", "transcripts"])
def test_a_lost_sqlite_file_is_refused(tmp_path, state, kept):
    source = GOLDEN / "sqlite/arena-data" / kept
    (shutil.copytree if source.is_dir() else shutil.copy)(source, tmp_path / kept)
    if state == "empty":
        (tmp_path / "arena.db").touch()
    assert_server_is_refused(tmp_path, f"arena.db is {state}")
    assert f"arena.db is {state}" in refusal(f"worker --database {tmp_path}")


def test_a_sqlite_file_with_no_rows_is_refused(tmp_path):
    with Server(tmp_path):
        pass
    shutil.copy(GOLDEN / "sqlite/arena-data/admin.invite", tmp_path / "arena-data")
    assert_server_is_refused(tmp_path / "arena-data", "the database is empty")


def test_an_empty_postgres_database_is_refused_even_after_a_worker_connects(tmp_path, postgres):
    data_directory = shutil.copytree(GOLDEN / "postgres/arena-data", tmp_path / "data")
    url = postgres.create_database()
    assert_server_is_refused(data_directory, "the database is empty", f"--database {url}")
    assert execute_sql(url, "SELECT * FROM pg_tables WHERE schemaname = 'public'") == []
    with Worker(tmp_path, database_url=url):
        pass
    assert_server_is_refused(data_directory, "the database is empty", f"--database {url}")
