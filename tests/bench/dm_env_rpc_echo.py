"""Prints the steps a second of dm_env_rpc's client, against a Python server that only echoes."""

import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc
from dm_env_rpc.v1 import connection, dm_env_rpc_pb2, dm_env_rpc_pb2_grpc, tensor_utils

STEPS = 5000


class Echo:
    def Process(self, requests: Iterator[Any], context: object) -> Iterator[Any]:
        for request in requests:
            response = dm_env_rpc_pb2.EnvironmentResponse()
            response.step.observations[1].CopyFrom(request.step.actions[1])
            yield response


def serve() -> None:
    """Serves until its input ends."""
    server = grpc.server(ThreadPoolExecutor(1))
    dm_env_rpc_pb2_grpc.add_EnvironmentServicer_to_server(Echo(), server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    print(f"127.0.0.1:{port}", flush=True)
    sys.stdin.read()
    server.stop(None)


def step_rate(address: str) -> float:
    with grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
        grpc.channel_ready_future(channel).result()
        client = connection.Connection(channel)
        began = time.perf_counter()
        for step in range(STEPS):
            request = dm_env_rpc_pb2.StepRequest(actions={1: tensor_utils.pack_tensor(step)})
            assert tensor_utils.unpack_tensor(client.send(request).observations[1]) == step
        return STEPS / (time.perf_counter() - began)


if __name__ == "__main__":
    if sys.argv[1:] == ["serve"]:
        serve()
    else:
        command, pipe = [sys.executable, __file__, "serve"], subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:
            assert process.stdout
            print(step_rate(process.stdout.readline().strip()))
