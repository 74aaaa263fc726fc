"""The worker's start-up probe, on the real engine."""

from harness import Worker, wait_for
from images import docker


def test_the_probe_passes_through_a_context_and_leaves_nothing(tmp_path, monkeypatch):
    host = docker("context", "inspect", "--format={{.Endpoints.docker.Host}}")
    (tmp_path / "engine").symlink_to(host.removeprefix("unix://"))
    monkeypatch.delenv("DOCKER_HOST", raising=False)
    monkeypatch.delenv("DOCKER_CONTEXT", raising=False)
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path / "config"))
    docker("context", "create", "linked", f"--docker=host=unix://{tmp_path}/engine")
    docker("context", "use", "linked")
    with Worker(tmp_path, docker=True) as worker:
        wait_for(lambda: "sealed matches" in worker.log.read_text())
        assert "Docker answers" in worker.log.read_text()
        assert not docker("ps", "-aq", f"--filter=label=bandit-arena.sealed={tmp_path}/seats")
        assert list((tmp_path / "seats").iterdir()) == []
        (tmp_path / "engine").unlink()
        wait_for(lambda: f"cannot reach Docker at {tmp_path}/engine" in worker.log.read_text())
