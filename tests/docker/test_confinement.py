"""What a sealed bot can reach and use, and what is left when Docker or its worker fails."""

import contextlib
import ipaddress
import json
import os
import socket
import threading

import images
import pytest
from competition import Contest
from harness import Worker, arena, wait_for
from images import docker, inspect

pytestmark = pytest.mark.timeout(300)

ENGINE = os.environ.get("DOCKER_HOST", "/var/run/docker.sock").removeprefix("unix://")
RULES = """
name = "Test"
roster = "roster.csv"
[[games]]
name = "arms"
space = "arms:n=4"
rounds = 1000
lanes = 2
startup_time = "{startup}"
move_time = "3s"
bank = "1s"
return_time = "1s"
adversaries = ["bernoulli"]
learners = ["uniform"]
[[phases]]
kind = "ranked"
sealed = true
memory_mib = 128
processes = 40
output_mib = 1
"""

# Past a qualifier's length, it listens for other bots and dawdles until it is sent targets to try.
# Given targets as its argument, it only tries them.
STEADY = """
import json, os, socket, subprocess, sys, threading, time
from pathlib import Path

def reaches(target):
    unix = isinstance(target, str)
    try:
        if unix and target.startswith("/"):  # A socket's whole path may be too long.
            os.chdir(os.path.dirname(target))
            target = os.path.basename(target)
        with socket.socket(socket.AF_UNIX if unix else socket.AF_INET) as probe:
            probe.settimeout(2)
            probe.connect(target if unix else tuple(target))
        return True
    except OSError:
        return False

def reached(targets):
    return sorted(name for name, target in targets.items() if reaches(target))

def shell(command):
    return subprocess.run(command, shell=True, capture_output=True, text=True).stdout.split()

def surroundings():
    everywhere = "find / -path /proc -prune -o -path /sys -prune -o"
    return {
        "interfaces": [name for _, name in socket.if_nameindex()],
        "sockets": shell(everywhere + " -type s -print"),
        "writable": sorted(shell(everywhere + " -type d -writable -print")),
        "ids": [os.getuid(), os.getgid()],
        "privileges": shell("grep -E 'CapBnd|NoNewPrivs' /proc/self/status"),
        "files of pid 1": shell("ls /proc/1/fd"),
    }

def await_targets():
    with socket.create_server(("", 0)) as tcp, socket.socket(socket.AF_UNIX) as unix:
        unix.bind("\\0steady")
        unix.listen()
        Path("/tmp/port").write_text(str(tcp.getsockname()[1]))
        while not os.path.exists("/tmp/targets"):
            time.sleep(0.05)
    if targets := json.loads(Path("/tmp/targets").read_text()):
        print("found", json.dumps({"reached": reached(targets)} | surroundings()), flush=True)

if sys.argv[1:]:
    print(json.dumps(reached(json.loads(sys.argv[1]))))
    sys.exit()

import bandit_arena as ba

class Steady(ba.BatchLearner):
    moves = 0
    errand = threading.Thread(target=await_targets, daemon=True)

    def act(self):
        self.moves += 1
        if self.moves == 30:
            self.errand.start()
        if self.errand.is_alive():
            self.errand.join(0.3)
        return [0, 0]

ba.enter(Steady, invite="unused")
"""

FORKS = """
$| = 1;
$children++ while $child = fork;
print "refused after $children children\\n" unless defined $child;
sleep 2;  # The first process alone takes what there is, and then all of them try.
fork while 1;
"""
# Each one's command, and what its team is told.
ROGUES = {
    "allocates": (["tail", "/dev/zero"], "ran out of its 128 MiB of memory"),
    "forks": (["perl", "-e", FORKS], "refused after 39 children"),
    "floods": (["yes"], "wrote over 1 MiB of output"),
    "silent": (["sh", "-c", "trap '' HUP INT PIPE TERM; sleep infinity"], "was still running"),
    "absent": (["/no/such/bot"], "cannot run /no/such/bot"),
    # The status with which the first process reports that Docker has cut it off.
    "pretends": (["sh", "-c", "kill -KILL 1; exit 193"], "exited with status 1"),
}


@pytest.fixture(scope="module")
def steady(python_bot_image):
    return python_bot_image("learner", STEADY)


@pytest.fixture(scope="module")
def rogues(base_image, tmp_path_factory):
    steps = {name: f"CMD {json.dumps(command)}" for name, (command, _) in ROGUES.items()}
    steps["unstartable"] = "RUN head -c 200000 /dev/zero >/etc/passwd"
    folder = tmp_path_factory.mktemp("rogues")
    for name, step in steps.items():
        (folder / "Dockerfile").write_text(f"FROM {base_image}\n{step}\n")
        images.build(f"arena-test/rogue:{name}", folder)
    return {name: f"arena-test/rogue:{name}" for name in steps}


def contest_in(folder, teams=("red", "blue"), startup="5m"):
    return Contest(folder, RULES.format(startup=startup), teams)


def containers(folder, *filters):
    """Those of the workers in `folder`, running or not."""
    filters = [f"label=bandit-arena.sealed={folder.resolve()}/seats", *filters]
    return docker("ps", "--all", "--quiet", *(f"--filter={each}" for each in filters)).split()


def wait_until_probed(worker):
    """After this, the worker's test container is gone."""
    wait_for(lambda: "Docker answers" in worker.log.read_text())


def listening_port(container):
    with contextlib.suppress(AssertionError):
        return docker("exec", container, "cat", "/tmp/port")


def await_dawdler(folder, besides=()):
    """The container of a steady bot that is in the middle of its scored match."""
    return wait_for(
        lambda: next(
            (c for c in containers(folder) if c not in besides and listening_port(c)), None
        )
    )


def send_on(container, targets=None):
    script = "cat >/tmp/draft && mv /tmp/draft /tmp/targets"
    docker("exec", "--interactive", container, "sh", "-c", script, input=json.dumps(targets))


def matches_of(contest, team):
    contest.await_sealed_matches()
    return [match for match in contest.results() if match["learner_team"] == team]


def endings(contest, team):
    return [match["ending"] for match in matches_of(contest, team)]


def log_of(contest, match):
    return arena(f"logs {match['id']} {contest.admin}")


def assert_nothing_is_left(folder):
    assert containers(folder) == []
    assert list((folder / "seats").iterdir()) == []


class DockerProxy:
    """Stands between a worker and the engine. It drops each request that contains `withheld`."""

    def __init__(self, path):
        self.path, self.withheld, self.has_withheld = path, None, False
        self._connections = []
        self._listener = socket.create_server(str(path), family=socket.AF_UNIX)
        threading.Thread(target=self._accept, daemon=True).start()

    def worker(self, folder):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("DOCKER_HOST", f"unix://{self.path}")
            return Worker(folder, docker=True)

    def cut(self, words):
        """Breaks the open connections whose request contains these words."""
        for request, ends in self._connections:
            for end in ends if words in request else ():
                with contextlib.suppress(OSError):
                    end.shutdown(socket.SHUT_RDWR)

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self.cut(b"")

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                request = near.makefile("rb", buffering=0).readline()
                far = socket.socket(socket.AF_UNIX)
                far.connect(ENGINE)
                self._connections.append((request, (near, far)))
                if self.withheld and self.withheld in request:
                    self.has_withheld = True
                    continue
                far.sendall(request)
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._pump, args=ends, daemon=True).start()

    @staticmethod
    def _pump(source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_WR)


@pytest.fixture
def proxy(tmp_path):
    with contextlib.closing(DockerProxy(tmp_path / "docker")) as running:
        yield running


def bridge_address():
    """The host's address, as ordinary containers know it. Some engines leave the default unsaid."""
    network = inspect("bridge")["IPAM"]["Config"][0]
    return network.get("Gateway") or str(ipaddress.ip_network(network["Subnet"])[1])


def reached_unconfined(image, targets, *flags):
    command = inspect(image)["Config"]
    program, *words = (command["Entrypoint"] or []) + (command["Cmd"] or [])
    run = ["run", "--rm", "--user=0", f"--entrypoint={program}", *flags, image]
    return json.loads(docker(*run, *words, json.dumps(targets)))


def test_a_bot_reaches_its_referee_and_nothing_else(tmp_path, steady):
    with (
        contest_in(tmp_path) as contest,
        Worker(tmp_path, "--slots 1", docker=True),
        socket.create_server(("127.0.0.1", 0)) as on_loopback,
        socket.create_server((bridge_address(), 0)) as on_bridge,
    ):
        contest.seal("red", steady)
        red = await_dawdler(tmp_path)
        # A second worker in the same folder leaves the first one's container alone.
        with Worker(tmp_path, "--slots 1", docker=True):
            contest.seal("blue", steady)
            blue = await_dawdler(tmp_path, besides=[red])
            (mount,) = inspect(blue)["Mounts"]
            host = {
                "host's loopback": on_loopback.getsockname(),
                "host's bridge": on_bridge.getsockname(),
                "other seat": f"{mount['Source']}/seat",
            }
            other = {
                "other bot's port": ("127.0.0.1", int(listening_port(blue))),
                "other bot's socket": "\0steady",
            }
            seats = f"--volume={mount['Source']}:{mount['Source']}:ro"
            assert reached_unconfined(steady, host, "--network=host", seats) == sorted(host)
            assert reached_unconfined(steady, other, f"--network=container:{blue}") == sorted(other)

            send_on(red, host | other | {"own seat": "/arena/seat"})
            wait_for(lambda: red not in containers(tmp_path))
            send_on(blue)
            assert endings(contest, "red") == endings(contest, "blue") == ["completed"] * 2
        (scored,) = (match for match in matches_of(contest, "red") if match["rounds"] == 1000)
        assert json.loads(log_of(contest, scored).partition("found ")[2]) == {
            "reached": ["own seat"],
            "interfaces": ["lo"],
            "sockets": ["/arena/seat"],
            "writable": ["/dev/mqueue", "/dev/shm", "/tmp"],
            "ids": [65534, 65534],
            "privileges": ["CapBnd:", "0" * 16, "NoNewPrivs:", "1"],
            "files of pid 1": [],
        }
        assert_nothing_is_left(tmp_path)


def test_rogues_forfeit_and_a_match_beside_them_is_unharmed(tmp_path, steady, rogues):
    with (
        contest_in(tmp_path, ["red", *ROGUES], startup="6s") as contest,
        Worker(tmp_path, "--slots 5", docker=True) as worker,
    ):
        contest.seal("red", steady)
        red = await_dawdler(tmp_path)
        for team in ROGUES:
            contest.seal(team, rogues[team])
        wait_for(lambda: sum(e["matches_due"] != "0" for e in contest.entries()) <= 1)
        send_on(red)
        assert endings(contest, "red") == ["completed"] * 2
        for team, (_, words) in ROGUES.items():
            (match,) = matches_of(contest, team)
            assert match["ending"] == "learner_forfeit", team
            log = log_of(contest, match)
            assert words in log
            assert len(log) < 140_000  # 64 KiB are kept, and each short line gets a margin.
        assert "does not count" not in worker.log.read_text()
        assert_nothing_is_left(tmp_path)


def test_a_failure_of_docker_is_no_forfeit(tmp_path, steady, proxy):
    failures = {
        "stopped from outside": lambda container: docker("kill", container),
        "cut the container's input": lambda _: proxy.cut(b"/attach"),
        "lost the connection to Docker": lambda _: proxy.cut(b"/events"),
    }
    with contest_in(tmp_path) as contest, proxy.worker(tmp_path) as worker:
        contest.seal("red", steady)
        spent = []
        for reason, fail in failures.items():
            spent.append(await_dawdler(tmp_path, spent))
            fail(spent[-1])
            wait_for(lambda: worker.log.read_text().count("does not count") == len(spent))
            assert reason in worker.log.read_text()
        send_on(await_dawdler(tmp_path, spent))
        assert endings(contest, "red") == ["completed"] * 2
        assert_nothing_is_left(tmp_path)


def test_an_image_that_cannot_start_is_given_up_at_once(tmp_path, rogues):
    with contest_in(tmp_path) as contest, Worker(tmp_path, docker=True) as worker:
        contest.seal("red", rogues["unstartable"])
        (match,) = matches_of(contest, "red")
        assert match["ending"] == "interrupted"
        assert "cannot start a container" in match["interruption"]
        assert "attempt 2" not in worker.log.read_text()
        assert_nothing_is_left(tmp_path)


def test_a_killed_worker_takes_its_containers_with_it(tmp_path, rogues):
    with contest_in(tmp_path) as contest, Worker(tmp_path, docker=True) as worker:
        wait_until_probed(worker)
        contest.seal("red", rogues["silent"])
        (container,) = wait_for(lambda: containers(tmp_path, "status=running"))
        wait_for(lambda: "sleep" in docker("top", container, "-o", "pid,comm"))
        assert [mount["Type"] for mount in inspect(container)["Mounts"]] == ["bind"]
        worker.process.kill()
        wait_for(lambda: not containers(tmp_path))
        assert contest.results() == []


def test_the_next_worker_clears_what_a_killed_one_had_yet_to_start(tmp_path, rogues, proxy):
    with contest_in(tmp_path) as contest:
        with proxy.worker(tmp_path) as worker:
            wait_until_probed(worker)
            proxy.withheld = b"/start"
            contest.seal("red", rogues["silent"])
            wait_for(lambda: proxy.has_withheld)
            worker.process.kill()
        assert len(containers(tmp_path, "status=created")) == 1
        # The match's lease keeps it from this one.
        with Worker(tmp_path, docker=True) as worker:
            wait_until_probed(worker)
            assert_nothing_is_left(tmp_path)
