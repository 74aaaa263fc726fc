"""The manual's commands, against a real PostgreSQL and a real PgBouncer."""

import contextlib
import os
import subprocess

import psycopg
import pytest
from harness import BUILD, Server, Worker, arena, new_room, refusal, result_of, start, wait_for
from local_postgres import execute_sql, run_pgbouncer
from stock_client import Seat, game_pb

MATCH = "--learner exp3 --against constant --rounds 5 --record"
SWEEP = """
rounds = [100]
learners = ["exp3", "uniform"]
adversaries = ["bernoulli"]
[[games]]
space = "arms:n=2"
"""


def start_server(directory, url):
    return Server(directory, f"--listen 127.0.0.1:0 --database '{url}'")


def assert_match_is_stored(server):
    match = result_of(server.play(MATCH))
    assert server.results()[0] == match | {"bot_seed": None}


def assert_second_server_is_refused(directory, url):
    flags = f"--listen 127.0.0.1:0 --web off --data {directory}/second --database {url}"
    second = start(f"serve {flags}", stderr=subprocess.STDOUT)
    try:
        assert "another server is using it" in second.stdout.readline()
    finally:
        second.kill()
        second.communicate()


def drop_arena_connections(admin_connection):
    admin_connection.execute(
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
        "WHERE application_name = 'arena'"
    )


@contextlib.contextmanager
def exhaust_connections(postgres):
    """Drops the program's connections, and takes every slot."""
    with contextlib.ExitStack() as stack:
        admin = stack.enter_context(psycopg.connect(postgres.admin_url, autocommit=True))
        drop_arena_connections(admin)
        with pytest.raises(psycopg.OperationalError, match="too many clients"):  # noqa: PT012
            while True:
                stack.enter_context(psycopg.connect(postgres.admin_url))
        yield


def test_a_result_is_stored_once_max_connections_has_room(tmp_path, postgres):
    with start_server(tmp_path, postgres.create_database()) as server:
        settings = {"rounds": 1}
        against = {"text": "bernoulli"}
        seat = Seat(
            server.address, "learner", against=against, settings=settings, secret=new_room()
        )
        seat.expect("start")
        with exhaust_connections(postgres):
            seat.move(1, indices=[0])
            server.await_log("too many clients")
        assert seat.result().ending == game_pb.ENDING_COMPLETED
        assert [match["ending"] for match in server.results()] == ["completed"]


def test_a_process_waits_at_start_up_while_max_connections_is_full(tmp_path, postgres):
    url = postgres.create_database()
    with exhaust_connections(postgres):
        server = start(f"serve --listen 127.0.0.1:0 --web off --database {url}", cwd=tmp_path)
        warning = server.stderr.readline()
    try:
        assert "too many clients already; trying again" in warning
        assert server.stdout.readline().startswith("Listening")
    finally:
        server.kill()
        server.communicate()


def test_an_unknown_database_is_refused_without_a_retry(postgres):
    message = refusal(f"worker --database {postgres.get_url('absent')}")
    assert "does not exist" in message
    assert "trying again" not in message


def test_verify_full_trusts_the_system_store_and_nothing_else(tmp_path, postgres, monkeypatch):
    by_address = postgres.create_database() + "?sslmode=verify-full"
    by_name = by_address.replace("127.0.0.1", "localhost")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    message = refusal(f"worker --database {by_name}")
    assert "certificate verify failed" in message
    assert "sslrootcert=FILE" in message
    with start_server(tmp_path, f"{by_name}&sslrootcert={postgres.certificate}") as server:
        assert_match_is_stored(server)

    monkeypatch.setenv("SSL_CERT_FILE", str(postgres.certificate))
    with start_server(tmp_path, by_name) as server:
        assert_match_is_stored(server)
    assert "does not match host name" in refusal(f"worker --database {by_address}")


def test_grant_all_on_the_database_is_enough(tmp_path, postgres):
    url = postgres.create_database(owner="postgres")
    name = url.rpartition("/")[2]
    assert f"ALTER DATABASE {name} OWNER TO arena" in refusal(f"worker --database {url}")
    execute_sql(postgres.admin_url, f"CREATE USER {name}")
    execute_sql(postgres.admin_url, f"GRANT ALL ON DATABASE {name} TO arena, {name}")
    for match_count in (1, 2):
        with start_server(tmp_path, url) as server:
            assert_match_is_stored(server)
            assert len(server.results()) == match_count
    # In a schema of its own, another user would wait on an empty queue.
    assert "created the tables" in refusal(f"worker --database {postgres.get_url(name, user=name)}")


def test_the_server_lock_is_taken_again_after_a_disconnect(tmp_path, postgres):
    url = postgres.create_database()
    with start_server(tmp_path, url) as server:
        with psycopg.connect(postgres.admin_url, autocommit=True) as admin:
            drop_arena_connections(admin)
        assert_match_is_stored(server)
        assert_second_server_is_refused(tmp_path, url)
        query = "SELECT backend_xmin FROM pg_stat_activity WHERE application_name = 'arena'"
        wait_for(lambda: set(execute_sql(url, query)) == {(None,)})  # Nothing holds back VACUUM.


def test_pgbouncer_in_transaction_mode_admits_one_server_at_a_time(tmp_path, postgres):
    with run_pgbouncer(postgres, postgres.create_database()) as url:
        with start_server(tmp_path, url) as server:
            assert_second_server_is_refused(tmp_path, url)
            assert_match_is_stored(server)
        with start_server(tmp_path, url) as server:
            assert len(server.results()) == 1


def test_a_sweep_through_pgbouncer_names_no_prepared_statement(tmp_path, postgres):
    """PgBouncer 1.21 and later cannot pass on the DEALLOCATE of a named statement."""
    direct_url = postgres.create_database()
    name = direct_url.rpartition("/")[2]
    execute_sql(postgres.admin_url, f"ALTER DATABASE {name} SET log_statement = 'all'")
    (tmp_path / "sweep.toml").write_text(SWEEP)
    sweep = f"sweep {tmp_path}/sweep.toml --out {tmp_path}"
    with run_pgbouncer(postgres, direct_url) as url, Worker(tmp_path, database_url=url):
        assert arena(f"{sweep}/queued --database {url}") == arena(f"{sweep}/alone")
    assert "execute <unnamed>: UPDATE jobs" in postgres.log.read_text()
    assert "DEALLOCATE" not in postgres.log.read_text()


def test_the_cpp_store_tests_pass(postgres):
    if not (BUILD / "server_tests").exists():
        pytest.skip("the target server_tests is not built")
    environment = os.environ | {"ARENA_TEST_POSTGRES": postgres.create_database()}
    command = [BUILD / "server_tests", "--gtest_filter=On/Store.*/postgres"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert "[       OK ] On/Store.AStaleWorkerCanWriteNothing/postgres" in done.stdout
