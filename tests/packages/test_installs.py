"""Installs each package outside the checkout, and plays a match with it.

Run by `./run test packages`. The git URLs see only what is committed.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import BUILD, ROOT, Server, arena

pytestmark = pytest.mark.timeout(1800)

PACKAGES = BUILD / "packages"
MATCH = ["match", "--learner", "exp3", "--adversary", "bernoulli", "--seed", "1", "--json"]
# Nothing that leads back to the checkout.
OUTSIDE = {k: v for k, v in os.environ.items() if k not in ("ARENA_PROGRAM", "PYTHONPATH")}
OUTSIDE["PATH"] = os.defpath
SUDO = [] if os.geteuid() == 0 else ["sudo"]
# What the manylinux standard lets a wheel take from the system, of what `arena` needs.
SYSTEM_LIBRARIES = re.compile(r"ld-linux|lib(c|m|resolv|z|gcc_s|stdc\+\+)\.so")


@pytest.fixture(autouse=True)
def _outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path) as running:
        yield running


def run(*command, fails=False, **variables):
    done = subprocess.run(command, capture_output=True, text=True, env=OUTSIDE | variables)
    assert bool(done.returncode) == fails, done.stdout + done.stderr
    return done.stderr if fails else done.stdout


def package(pattern):
    (path,) = PACKAGES.glob(pattern)
    return path


def pip_install(what):
    """The `bin` folder of a fresh venv."""
    assert not shutil.which("arena", path=OUTSIDE["PATH"]), "remove the installed `arena` first"
    run(sys.executable, "-m", "venv", "venv")
    run("venv/bin/pip", "install", "--no-compile", what)
    return Path("venv/bin").absolute()


def assert_plays_as_the_checkout_does(program):
    expected = json.loads(arena(" ".join(MATCH)))["mean_regret"]
    assert json.loads(run(program, *MATCH))["mean_regret"] == expected


def build_and_play_cpp(server, *options):
    """Builds the starter in this folder, and plays it offline and on the server."""
    run("cmake", "-B", "build", "-G", "Ninja", *options)
    run("cmake", "--build", "build", "--parallel", str(os.cpu_count()), CCACHE_BASEDIR=os.getcwd())
    assert run("build/bot").startswith("mean regret ")
    regret = float(run("build/bot", server.address).split()[-1])
    assert [match["mean_regret"] for match in server.results()] == [regret]


def test_the_wheel_plays_offline_on_its_own_libraries():
    tools = pip_install(package("*manylinux*.whl"))
    assert_plays_as_the_checkout_does(tools / "arena")
    run(tools / "arena", "new", "learner")
    assert "completed" in run(tools / "python", "my-learner/bot.py")

    # The loader's own record of all that a server loaded, from its start to its end.
    (program,) = Path("venv/lib").glob("*/site-packages/bandit_arena/bin/arena")
    run(program, "demo", LD_DEBUG="libs", LD_DEBUG_OUTPUT=str(Path("loader").absolute()))
    log = "".join(path.read_text() for path in Path().glob("loader.*"))
    loaded = {Path(path).resolve() for path in re.findall(r"calling init: (\S+)", log)}
    own = {path for path in loaded if path.is_relative_to(tools.parent.resolve())}
    assert any(path.name.startswith("libgrpc++") for path in own)
    assert [path for path in loaded - own if not SYSTEM_LIBRARIES.match(path.name)] == []

    (notices,) = Path("venv/lib").glob("*/site-packages/bandit_arena-*/licenses/bundled")
    assert "Apache" in next(notices.glob("libgrpc++*")).read_text()


def test_the_sdk_from_git_plays_on_a_server_and_says_how_to_get_one(server):
    tools = pip_install(f"git+file://{ROOT}#subdirectory=client/python")
    arena("new learner")
    assert "install the Linux wheel" in run(tools / "python", "my-learner/bot.py", fails=True)
    assert "install the Linux wheel" in run(tools / "arena", "demo", fails=True)

    play = f"bot.ba.play(bot.Exp3, against='bernoulli', rounds=500, server='{server.address}')"
    script = f"import bot; print(float({play}.mean_regret))"
    regret = float(run(tools / "python", "-c", script, PYTHONPATH="my-learner"))
    assert [match["mean_regret"] for match in server.results()] == [pytest.approx(regret)]


def test_the_debian_packages_install_play_and_go(server):
    assert not Path("/usr/bin/arena").exists(), "remove the installed `arena` first"
    program, library = package("bandit-arena_*.deb"), package("libbandit-arena-dev_*.deb")
    assert "libgrpc++" in run("dpkg-deb", "--field", program, "Depends")
    apt = [*SUDO, "apt-get", "-o", "DPkg::Lock::Timeout=600", "-y"]
    path = {"PATH": f"/usr/sbin:/sbin:{os.defpath}"}
    try:
        run(*apt, "install", "--no-install-recommends", program, library, **path)
        assert_plays_as_the_checkout_does("arena")
        run("arena", "new", "adversary", "--lang", "cpp", ".")
        build_and_play_cpp(server)
    finally:
        run(*apt, "purge", "bandit-arena", "libbandit-arena-dev", **path)
    assert not Path("/usr/bin/arena").exists()
    assert not Path("/usr/include/bandit_arena").exists()


def test_find_package_gives_a_bot_all_that_it_needs(server):
    prefix = Path(shutil.copytree(PACKAGES / "cmake", "moved")).absolute()
    arena("new learner --lang cpp .")
    headers = prefix / "include/bandit_arena"
    with open("bot.cc", "a") as bot:
        bot.writelines(f'#include "{h.relative_to(headers)}"\n' for h in headers.rglob("*.h"))
    build_and_play_cpp(server, f"-DCMAKE_PREFIX_PATH={prefix}")


def test_fetch_content_builds_the_libraries_alone_and_leaves_the_parent_alone(server):
    arena("new learner --lang cpp .")
    commit = run("git", "-C", ROOT, "rev-parse", "HEAD").strip()
    source = [f"-DARENA_GIT=file://{ROOT}", f"-DARENA_GIT_TAG={commit}"]
    quickly = ["-DCMAKE_BUILD_TYPE=", "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0"]
    build_and_play_cpp(server, *source, *quickly, "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache")

    commands = run("ninja", "-C", "build", "-t", "commands").splitlines()
    (own,) = (line for line in commands if " -o CMakeFiles/bot.dir/" in line)
    assert not re.search(r" -(W|O|f|DNDEBUG)", own)
    targets = run("ninja", "-C", "build", "-t", "targets", "all")
    assert "banditarena-build/client/" in targets
    assert not re.search("banditarena-build/(server|tests)/", targets)
