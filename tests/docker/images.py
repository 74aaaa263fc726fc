"""Builds the images that the tests run, with no registry, and drives Compose.

The images are named `arena-test/*`, and are kept so that the next run reuses their layers.
"""

import fcntl
import json
import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

from harness import BUILD, ROOT

HERE = Path(__file__).parent
SUDO = [] if os.geteuid() == 0 else ["sudo"]
COMPOSE = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
BASE = "arena-test/base"
MICROMAMBA = "arena-test/micromamba"
LAST_BUILD = "arena-test/build"


def run(*command, **options):
    """The output of a command that must succeed."""
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout[-3000:]}{done.stderr[-6000:]}"
    return done.stdout


def docker(*words, **options):
    return run("docker", *words, **options).strip()


def inspect(name):
    return json.loads(docker("inspect", name))[0]


def exists(image):
    return bool(docker("images", "--quiet", image))


def build_arguments(arguments):
    return [f"--build-arg={name}={value}" for name, value in arguments.items()]


def build(tag, context, *flags, **arguments):
    """On the host's network, a build finds packages wherever the machine does."""
    docker("build", "--network=host", "--tag", tag, *flags, *build_arguments(arguments), context)
    return tag


@contextmanager
def alone(name):
    """Checkouts share the engine. One builds an image, and the others then find it."""
    with Path(tempfile.gettempdir(), f"arena-test-{name}-{os.getuid()}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def base():
    with alone("base"):
        if not exists(BASE):
            run(*SUDO, HERE / "base_image.sh", BASE)
    return BASE


def postgres():
    with alone("postgres"):
        return build("arena-test/postgres", HERE / "postgres", BASE=base())


def toolchain_arguments():
    """What docker/Dockerfile takes in place of a registry's images, and its compiler cache."""
    arguments = {"BASE": base()}
    if program := shutil.which("micromamba"):
        if not exists(MICROMAMBA):
            with tempfile.TemporaryDirectory() as folder:
                shutil.copy(program, folder)
                Path(folder, "Dockerfile").write_text("FROM scratch\nCOPY micromamba /bin/\n")
                build(MICROMAMBA, folder)
        arguments["MICROMAMBA"] = MICROMAMBA
    if exists(LAST_BUILD):
        arguments["CACHE"] = docker("images", "--quiet", LAST_BUILD)
    return arguments


def build_stage(stage, tag, arguments):
    return build(tag, ROOT, f"--file={ROOT}/docker/Dockerfile", f"--target={stage}", **arguments)


def arena():
    """The image of this checkout, built by Compose. Its tag names all that went into it."""
    with alone("arena"):
        arguments = toolchain_arguments()
        sources = inspect(build_stage("sources", "arena-test/sources", arguments))["Id"]
        recipe = [(ROOT / "docker" / name).read_text() for name in ("Dockerfile", "health.sh")]
        tag = f"arena-test/arena:{uuid.uuid5(uuid.NAMESPACE_OID, str([sources, *recipe])).hex}"
        if not exists(tag):
            build_stage("build", LAST_BUILD, arguments)
            compose = Compose("compose.yaml", HERE / "host_network.yaml", ARENA_IMAGE=tag)
            compose("build", *build_arguments(arguments), "arena")
    return tag


def toolchain_tests():
    with alone("arena"):
        return build_stage("test", "arena-test/test", toolchain_arguments())


def write_sdk(language, folder):
    """The package that a starter's Dockerfile asks for, the same to the byte for one source."""
    if language == "python":
        run("hatchling", "build", "-t", "wheel", "-d", folder, cwd=ROOT / "client/python")
        return
    only_library = ["-D", "CPACK_COMPONENTS_ALL=library"]
    timeless = os.environ | {"SOURCE_DATE_EPOCH": "1700000000"}
    run("cpack", "--config", BUILD / "CPackConfig.cmake", *only_library, "-B", folder, env=timeless)
    shutil.rmtree(folder / "_CPack_Packages")


class BotImages:
    """Calling it builds what `arena new` writes, with `source` in place of the bot if given."""

    def __init__(self, language, folder):
        self.language, self.folder = language, folder
        write_sdk(language, folder / "sdk")

    def __call__(self, seat="learner", source=None):
        name = f"{self.language}-{seat}-{uuid.uuid5(uuid.NAMESPACE_OID, source or '').hex[:8]}"
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        run(BUILD / "arena", "new", seat, "--lang", self.language, folder)
        (bot,) = folder.glob("bot.*")
        if source:
            bot.write_text(source)
        # A team's folder has files that only their owner may read, and an invite.
        bot.chmod(0o600)
        (folder / "team.invite").write_text("secret")
        shutil.copytree(self.folder / "sdk", folder, dirs_exist_ok=True)
        with alone(self.language):
            return build(f"arena-test/bot:{name}", folder, BASE=base())


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Compose:
    """A project of its own, on free ports. Calling it runs a command of Compose.

    Files are named from docker/, and `variables` are the ones that they read.
    """

    def __init__(self, *files, **variables):
        self.project = f"arena-test-{uuid.uuid4().hex[:8]}"
        self.command = [*COMPOSE, f"--project-name={self.project}", f"--env-file={HERE}/empty.env"]
        self.command += [f"--file={ROOT / 'docker' / file}" for file in files]
        variables = {"ARENA_PORT": free_port(), "ARENA_WEB_PORT": free_port()} | variables
        self.site = f"http://127.0.0.1:{variables['ARENA_WEB_PORT']}"
        self.environment = os.environ | {name: str(value) for name, value in variables.items()}

    def __call__(self, *words):
        return run(*self.command, *words, env=self.environment)

    def containers(self, service):
        """Their ids, stopped ones included."""
        labels = {"project": self.project, "service": service}
        filters = [f"--filter=label=com.docker.compose.{k}={v}" for k, v in labels.items()]
        return docker("ps", "--all", "--quiet", *filters).split()

    def fetch_invites(self, folder):
        """Copies `admin.invite` and `invites/` out of the server."""
        (server,) = self.containers("arena")
        for name in ("admin.invite", "invites"):
            docker("cp", f"{server}:/data/{name}", folder)
