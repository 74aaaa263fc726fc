"""Compares a server's peak memory with the estimate that it charges, over random requests.

    python tests/e2e/random_requests.py --count 2000 --seed 1

One server has `--limit memory=0`, so its error states each request's estimate. Another, with its
address space capped at 6 GiB, plays the request. That one is restarted whenever its allocator has
retained memory, which would otherwise count in the next request's peak.
"""

import argparse
import collections
import concurrent.futures
import dataclasses
import os
import queue
import random
import re
import resource
import sys
import tempfile
from pathlib import Path

import grpc
from harness import Server
from request_generator import MAX_NUMBERS, Request, RequestGenerator
from stock_client import game_pb, pb

MIB = 2**20
ADDRESS_SPACE_BYTES = 6 * 2**30
OVERHEAD_MIB = 64  # The idle server, its threads' stacks and its allocator's free lists.
MAX_RATIO = 2
MAX_RETAINED_MIB = 16
START_TAG, RESULT_TAG = 0x12, 0x22  # The first byte of an event of that kind.


@dataclasses.dataclass
class Measurement:
    description: str
    bot: str
    space: str
    estimate_mib: int  # Rounded up.
    peak_mib: float
    completed: bool  # False if it was stopped at the limit on processor time.

    @property
    def ratio(self):
        """It divides by a lower bound on the estimate, so it is never too low."""
        return (self.peak_mib - OVERHEAD_MIB) / max(self.estimate_mib - 1, 1e-9)


def serialize_move(game, seat, round):
    """A legal move from the examples in `game`. Convex costs differ by round and from lane 0's."""
    lanes = game.settings.lanes
    if seat == "learner":
        request = pb.LearnerRequest()
        request.move.ParseFromString(game.example_decision.SerializeToString() * lanes)
    else:
        cost = game_pb.Costs(values=game.example_cost)
        for block in game.cost_blocks if game.convex_costs else []:
            cost.values[block.offset] = 1e-8 * round
        other_lanes = cost.SerializeToString() * (lanes - 1)
        if game.convex_costs:
            cost.values[-1] = 1e-4
        request = pb.AdversaryRequest()
        request.move.ParseFromString(cost.SerializeToString() + other_lanes)
    request.move.round = round
    return request.SerializeToString()


def play_seat(channel, request, seat):
    """Sends every move ahead, and returns the result."""
    join = dict(request.join)
    if seat == request.forfeiting_seat:
        join.pop("secret", None)  # So that the end of its stream is a forfeit at once.
    if seat != request.seats[0]:
        join["labels"] = []
    messages = queue.SimpleQueue()
    messages.put(getattr(pb, f"{seat.title()}Request")(join=join).SerializeToString())
    method = channel.stream_stream(f"/arena.v1.Arena/Play{seat.title()}")
    parse_event = getattr(pb, f"{seat.title()}Event").FromString
    result = None
    try:
        for event in method(iter(messages.get, None)):
            if event[0] == RESULT_TAG:
                result = parse_event(event).result
            elif event[0] == START_TAG and seat == request.forfeiting_seat:
                messages.put(None)
            elif event[0] == START_TAG:
                game = parse_event(event).start.game
                for round in range(1, game.settings.rounds + 1):
                    messages.put(serialize_move(game, seat, round))
    finally:
        messages.put(None)
    return result


class MeasuredServer:
    def __init__(self, flags=""):
        self.directory = tempfile.TemporaryDirectory()
        self.server = Server(Path(self.directory.name), f"--listen 127.0.0.1:0 {flags}")
        self.proc = Path(f"/proc/{self.server.process.pid}")
        resource.prlimit(self.server.process.pid, resource.RLIMIT_AS, (ADDRESS_SPACE_BYTES,) * 2)
        options = [("grpc.max_receive_message_length", -1)]
        self.channel = grpc.insecure_channel(self.server.address, options)
        self.executor = concurrent.futures.ThreadPoolExecutor(2)
        self.idle_mib = self.read_mib("VmRSS")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.server.process.kill()
        self.server.process.communicate()
        self.executor.shutdown()
        self.channel.close()
        self.directory.cleanup()

    def read_mib(self, field):
        assert self.server.process.poll() is None, self.server.log.read_text()[-2000:]
        return int(re.search(rf"{field}:\s+(\d+)", (self.proc / "status").read_text())[1]) / 1024

    def read_cpu_seconds(self):
        fields = (self.proc / "stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def play(self, request, max_cpu_seconds=float("inf")):
        """Returns False if the match is still running after `max_cpu_seconds`."""
        (self.proc / "clear_refs").write_text("5")  # Resets VmHWM.
        deadline = self.read_cpu_seconds() + max_cpu_seconds
        seats = [self.executor.submit(play_seat, self.channel, request, s) for s in request.seats]
        while concurrent.futures.wait(seats, timeout=0.2).not_done:
            if self.read_cpu_seconds() > deadline:
                return False
        ending = f"{request.forfeiting_seat}_forfeit" if request.forfeiting_seat else "completed"
        for result in (seat.result() for seat in seats):
            message = f"{request.describe()}: {result.interruption} {result.forfeits}"
            assert game_pb.Ending.Name(result.ending) == f"ENDING_{ending.upper()}", message
        return True

    def play_expecting_error(self, request):
        try:
            self.play(request)
        except grpc.RpcError as error:
            return get_rejection_message(error)
        raise AssertionError(f"the server accepted {request.describe()}")


def get_rejection_message(error):
    """Raises `error` unless it rejects a request as invalid or as over a limit."""
    if error.code() not in (grpc.StatusCode.INVALID_ARGUMENT, grpc.StatusCode.RESOURCE_EXHAUSTED):
        raise error
    return error.details()


class Benchmark:
    """Measures requests. `rejections` counts the errors for those that the server did not play."""

    def __init__(self, max_cpu_seconds=float("inf"), keep_server=False):
        self.max_cpu_seconds = max_cpu_seconds
        self.keep_server = keep_server
        self.rejections = collections.Counter()
        self.estimator = MeasuredServer("--limit memory=0")
        self.player = MeasuredServer()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.estimator.close()
        self.player.close()

    def measure(self, request: Request):
        """Returns None if the server rejects `request`."""
        message = self.estimator.play_expecting_error(request)
        if not (estimate := re.search(r"would have (\d+) MiB of memory", message)):
            return self.count_rejection(message)
        try:
            completed = self.player.play(request, self.max_cpu_seconds)
        except grpc.RpcError as error:
            self.restart_if_needed(completed=True)
            return self.count_rejection(get_rejection_message(error))
        peak_mib = self.player.read_mib("VmHWM")
        self.restart_if_needed(completed)
        space = request.join["settings"]["space"]["text"].partition(":")[0]
        return Measurement(
            request.describe(), request.bot, space, int(estimate[1]), peak_mib, completed
        )

    def count_rejection(self, message):
        self.rejections[re.sub(r"\d[\d.e+]*", "N", message)[:120]] += 1

    def restart_if_needed(self, completed):
        retained_mib = self.player.read_mib("VmRSS") - self.player.idle_mib
        if not completed or (retained_mib > MAX_RETAINED_MIB and not self.keep_server):
            self.player.close()
            self.player = MeasuredServer()

    def measure_random_requests(self, count, seed, max_numbers=MAX_NUMBERS):
        """Yields measurements until `count` matches have been played to their results."""
        generator = RequestGenerator(random.Random(seed), max_numbers)
        while count > 0:
            if measurement := self.measure(generator.draw_request()):
                count -= measurement.completed
                yield measurement


def print_summary(measurements, rejections):
    completed = [each for each in measurements if each.completed]
    print(f"{len(completed)} played, {len(measurements) - len(completed)} stopped as too slow")
    print(f"{len({each.bot for each in completed} - {'room'})} built-in bots; spaces:", end=" ")
    print(dict(collections.Counter(each.space for each in completed)))
    print(f"{sum(rejections.values())} rejected:")
    for message, count in rejections.most_common():
        print(f"  {count} {message}")
    large_count = sum(each.peak_mib > OVERHEAD_MIB for each in measurements)
    max_peak_mib = max(each.peak_mib for each in measurements)
    print(f"{large_count} peaks over {OVERHEAD_MIB} MiB; the highest is {max_peak_mib:.0f} MiB")


def print_highest_ratios(measurements):
    print(f"the highest (peak - {OVERHEAD_MIB} MiB) / estimate:")
    for each in sorted(measurements, key=lambda each: each.ratio)[-5:]:
        print(f"  {each.ratio:.2f}: {each.peak_mib:.0f} of {each.estimate_mib} MiB", end=", ")
        print(each.description)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--max-cpu-seconds", type=float, default=5, help="of one request")
    parser.add_argument("--verbose", action="store_true", help="print every measurement")
    parser.add_argument(
        "--keep-server",
        action="store_true",
        help="play all requests on one server, and check only that it does not exit",
    )
    options = parser.parse_args()
    max_cpu_seconds = float("inf") if options.keep_server else options.max_cpu_seconds
    measurements = []
    with Benchmark(max_cpu_seconds, options.keep_server) as benchmark:
        for measurement in benchmark.measure_random_requests(options.count, options.seed):
            measurements.append(measurement)
            if options.verbose:
                print(measurement, flush=True)
    print_summary(measurements, benchmark.rejections)
    if options.keep_server:
        return 0
    print_highest_ratios(measurements)
    return int(any(each.ratio > MAX_RATIO for each in measurements))


if __name__ == "__main__":
    sys.exit(main())
