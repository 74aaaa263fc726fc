"""A mock of the Docker Engine API, for the engine variants that a test machine cannot run.

A container is the worker's real first process, run unconfined on the host.
"""

import contextlib
import hashlib
import io
import json
import os
import platform
import queue
import socket
import socketserver
import subprocess
import tarfile
import threading
import time
import uuid
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

NATIVE_ARCHITECTURE = {"x86_64": "amd64", "aarch64": "arm64"}[platform.machine()]
FOREIGN_ARCHITECTURE = "arm64" if NATIVE_ARCHITECTURE == "amd64" else "amd64"
KILLED_STATUS = 137


def compute_digest(content):
    return "sha256:" + hashlib.sha256(content).hexdigest()


def write_image_archive(path, command=("/bot",), architecture=NATIVE_ARCHITECTURE):
    """Writes what `docker save` would, and returns the image's digest."""
    layer = bytes(1024)
    config = {
        "os": "linux",
        "architecture": architecture,
        "config": {"Cmd": command},
        "rootfs": {"type": "layers", "diff_ids": [compute_digest(layer)]},
    }
    manifest = [{"Config": "c.json", "RepoTags": ["mine:latest"], "Layers": ["l.tar"]}]
    files = {"c.json": json.dumps(config).encode(), "l.tar": layer}
    with tarfile.open(path, "w:gz") as tar:
        for name, content in (files | {"manifest.json": json.dumps(manifest).encode()}).items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return compute_digest(files["c.json"])


class MockEngine(socketserver.ThreadingUnixStreamServer):
    """The public attributes select the behaviour."""

    daemon_threads = True

    def __init__(self, socket_path):
        super().__init__(str(socket_path), RequestHandler)
        self.host = f"unix://{socket_path}"
        self.component = "Engine"
        self.info = dict.fromkeys(["MemoryLimit", "SwapLimit", "PidsLimit", "CpuCfsQuota"], True)
        self.containerd_store = False  # An image's ID is then not its configuration's digest.
        self.sockets_reachable = True  # False for an engine in a virtual machine.
        self.oom_after_die = False
        self.load_failures = []  # Each is the last report of one failed load.
        self.load_count = 0
        self.images, self.containers = {}, {}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A worker closes its streams at any time."""


class RequestHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def handle_request(self):
        url = urlsplit(self.path)
        self.query = {key: values[0] for key, values in parse_qs(url.query).items()}
        self.close_connection = True
        engine = self.server
        match [self.command, *url.path.removeprefix("/v1.44").split("/")[1:]]:
            case ["GET", "version"]:
                components = [{"Name": engine.component}]
                self.send_json({"Arch": NATIVE_ARCHITECTURE, "Components": components})
            case ["GET", "info"]:
                self.send_json(engine.info)
            case ["GET", "images", name, "json"]:
                self.send_json(engine.images.get(name, {}), 200 if name in engine.images else 404)
            case ["POST", "images", "create"]:
                self.send_json({"status": compute_digest(self.read_chunks())})
            case ["POST", "images", "load"]:
                self.load_image()
            case ["POST", "images", name, "tag"]:
                engine.images[f"{self.query['repo']}:{self.query['tag']}"] = engine.images[name]
                self.send_json({}, 201)
            case ["POST", "containers", "create"]:
                self.create_container()
            case ["POST", "containers", name, "attach"]:
                self.attach_container(engine.containers[name])
            case ["POST", "containers", name, "start"]:
                engine.containers[name].started.set()
                self.send_json({})
            case ["GET", "events"]:
                (name,) = json.loads(self.query["filters"])["container"]
                self.stream_events(engine.containers[name])
            case _:
                self.send_json([])

    do_GET = do_POST = do_DELETE = handle_request

    def send_json(self, value, status=200, suffix=""):
        body = (json.dumps(value) + "\n" + suffix).encode()
        self.send_response(status)
        self.send_header("Api-Version", "1.44")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def read_chunks(self):
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def load_image(self):
        engine = self.server
        with tarfile.open(fileobj=io.BytesIO(self.read_chunks())) as tar:
            (manifest,) = json.load(tar.extractfile("manifest.json"))
            text = tar.extractfile(manifest["Config"]).read()
        engine.load_count += 1
        image_id = compute_digest(b"manifest" + text if engine.containerd_store else text)
        config = json.loads(text)
        image = {"Id": image_id, "Architecture": config["architecture"], "Config": config["config"]}
        suffix = json.dumps(engine.load_failures.pop()) + "\n" if engine.load_failures else ""
        if not suffix:
            engine.images[image_id] = image
        self.send_json({"stream": f"Loaded image ID: {image_id}\n"}, suffix=suffix)

    def create_container(self):
        settings = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        name = uuid.uuid4().hex
        self.server.containers[name] = SimpleNamespace(
            settings=settings, started=threading.Event(), events=queue.Queue()
        )
        self.send_json({"Id": name}, 201)

    def stream_events(self, container):
        self.send_response(200)
        self.end_headers()
        while event := container.events.get():
            self.wfile.write(json.dumps(event).encode() + b"\n")

    def attach_container(self, container):
        engine, settings = self.server, container.settings
        self.send_response(101)
        self.end_headers()
        container.started.wait()
        mounted = Path(settings["HostConfig"]["Mounts"][0]["Source"])
        seat = "unix:seat" if engine.sockets_reachable else "unix:absent"
        status = subprocess.run(
            [mounted / Path(settings["Entrypoint"][0]).name, *settings["Cmd"]],
            cwd=mounted,
            env=os.environ | {"ARENA_SEAT": seat},
            stdin=self.connection,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ).returncode
        container.events.put({"Action": "die", "Actor": {"Attributes": {"exitCode": str(status)}}})
        if engine.oom_after_die and status == KILLED_STATUS:
            time.sleep(0.3)
            container.events.put({"Action": "oom"})
        container.events.put({"Action": "destroy"})
        container.events.put(None)
        with contextlib.suppress(OSError):
            self.connection.shutdown(socket.SHUT_RDWR)
