import pytest
from harness import Server, arena, result
from local_postgres import run_postgres


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server for most tests. In the end, each match that it recorded must verify."""
    folder = tmp_path_factory.mktemp("server")
    with Server(folder) as running:
        yield running
        for match in running.results():
            if match["transcript_hash"]:
                arena(f"export {match['id']} --server {running.address} --out {folder}/exported")
                assert result(f"verify {folder}/exported") == match


@pytest.fixture(scope="session")
def postgres():
    with run_postgres() as running:
        yield running
