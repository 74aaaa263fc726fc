"""PostgreSQL in a container, on a port of the loopback address."""

import uuid

import psycopg
from harness import wait_for
from images import docker, free_port


class Postgres:
    def __init__(self, image):
        port, password = free_port(), uuid.uuid4().hex
        self.url = f"postgresql://arena:{password}@127.0.0.1:{port}/arena"
        settings = ["--env=POSTGRES_USER=arena", f"--env=POSTGRES_PASSWORD={password}"]
        settings.append("--env=PGDATA=/var/lib/postgresql/data")
        self.id = docker("run", "--detach", f"--publish=127.0.0.1:{port}:5432", *settings, image)

    def answers(self):
        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True

    def __enter__(self):
        wait_for(self.answers)
        return self

    def __exit__(self, *_):
        docker("rm", "--force", "--volumes", self.id)
