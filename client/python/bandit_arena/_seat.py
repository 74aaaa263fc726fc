"""One seat of one match, over as many streams as it takes."""

import contextlib
import queue
import secrets
import sys
import threading
import time
import weakref
from collections import deque
from typing import Any

import grpc

from ._endpoint import PROXY_SIZE_HINT, Endpoint
from ._schema import MESSAGES, Message
from .errors import ArenaError

_OK = grpc.StatusCode.OK
# These come from gRPC when a connection breaks, and never from the referee.
_BROKEN = {grpc.StatusCode[name] for name in ("UNAVAILABLE", "CANCELLED", "INTERNAL", "UNKNOWN")}
_SERVER_FAILURES = {grpc.StatusCode.ABORTED, grpc.StatusCode.RESOURCE_EXHAUSTED}
TRANSIENT = _BROKEN | _SERVER_FAILURES | {grpc.StatusCode.DEADLINE_EXCEEDED}
# How long a seat or an entry waits for a server that is stalled or unreachable.
OUTAGE_SECONDS = 600.0
_FIRST_CONTACT_SECONDS = 0.3
_ROOM_SECONDS = 30.0
# An attempt that takes this long to fail has timed out, rather than been refused.
_SLOW_ATTEMPT_SECONDS = 5.0
_LARGE_MOVE_BYTES = 65_536
_MAX_LARGE_MOVE_ATTEMPTS = 10
_BATCH_BYTES = 65_536
_BATCH_SECONDS = 0.001


class Seat:
    """One thread uses it, though any may close it.

    If the stream breaks while that thread is busy in the bot, a background thread replaces it.
    """

    def __init__(self, endpoint: Endpoint, side: str, join: Message) -> None:
        self._endpoint = endpoint
        self._method = f"/arena.v1.Arena/Play{side.title()}"
        self._request = MESSAGES[f"{side.title()}Request"]
        self._event = MESSAGES[f"{side.title()}Event"]
        self._is_entry = bool(join.entry)
        self._playing = False
        self._closed = False
        self.failure: grpc.StatusCode | None = None  # The status of a refusal by the server.
        self.result: Message = None  # It may come without a Start, after a broken stream.

        self._read_lock = threading.Lock()  # Held while reading or reconnecting. It guards these.
        self._inbox: deque[Message | ArenaError] = deque()  # Read in the background.
        self._join = self._request(join=join)
        self._join.join.secret = secrets.token_hex(16)
        self._resume = self._request(join={"secret": self._join.join.secret, "heard": 0})
        self._reached = False
        self._started = False
        # Whether the stream asks, with _resume, if a match began although its Start never arrived.
        # Sending _join again after such a match has ended would skip its result.
        self._probing = False
        self._return_seconds = 0.0
        self._outage_start: float | None = None
        self._last_timeout = 0.0
        self._resent_round = 0
        self._resend_count = 0

        self._send_lock = threading.Lock()  # It guards these, and the choice of outbox.
        self._unconfirmed: deque[tuple[float, bytes]] = deque()  # Rounds, and their messages.
        self._waiting: list[Message] = []  # Moves that will share a message.
        self._sent_at = 0.0
        self._writable = False  # Whether the current stream has delivered Start or Resumed.
        self._declined = False
        self._connect()

    def __enter__(self) -> "Seat":
        return self

    def __exit__(self, *_: object) -> None:
        self.close("its program stopped")

    def new_move(self, round: int) -> Message:
        """A request whose `move` the caller fills in, and then sends."""
        request = self._request()
        request.move.round = round
        return request

    def send(self, request: Message, may_wait: bool = False) -> None:
        """An adversary's move that `may_wait` shares a message with others that come soon.

        The last one before a `receive` must not wait.
        """
        data = request.SerializeToString()
        with self._send_lock:
            if self._declined:
                return
            self._unconfirmed.append((request.move.round, data))
            if not self._writable:
                return  # _resend sends it.
            if may_wait and self._has_room_for(data):
                self._waiting.append(request.move)
                return
            self._flush_batch()
            self._outbox.put(data)
            self._sent_at = time.monotonic()

    def receive(self) -> tuple[str, Message]:
        """The next event's kind and content. Raises ArenaError if the match is refused or lost."""
        while True:
            with self._read_lock:
                event = self._inbox.popleft() if self._inbox else self._read()
            if isinstance(event, ArenaError):
                raise event
            if (kind := event.WhichOneof("kind")) not in (None, "resumed"):
                return kind, getattr(event, kind)

    def close(self, reason: str) -> None:
        """Gives the match up if it is still on, so that the opponent need not wait for a return."""
        if self._closed:
            return
        self._closed = True
        # Ctrl-C inside grpcio can leave the stream's lock held for good. So this thread never takes
        # it again, and a stream that has stuck is replaced by a new one.
        leaving = threading.Thread(target=self._leave, args=(reason,), daemon=True)
        leaving.start()
        leaving.join(timeout=3)

    def _has_room_for(self, data: bytes) -> bool:
        small = (len(self._waiting) + 1) * len(data) < _BATCH_BYTES
        return small and time.monotonic() - self._sent_at < _BATCH_SECONDS

    def _flush_batch(self) -> None:
        if self._waiting:
            moves, self._waiting = self._waiting, []
            self._outbox.put(self._request(batch={"moves": moves}).SerializeToString())

    def _send_decline(self, reason: str) -> None:
        """Needs _send_lock."""
        data = self._request(decline={"reason": reason}).SerializeToString()
        self._declined = True
        self._unconfirmed.append((float("inf"), data))
        self._flush_batch()
        self._outbox.put(data)

    def _decline(self, reason: str) -> bool:
        """Whether the stream took the message."""
        with self._send_lock:
            self._send_decline(reason)
            self._outbox.put(None)
        return self._outbox_drained.wait(timeout=1)

    def _leave(self, reason: str) -> None:
        first = self._call  # Even dropping a stuck call takes its lock, so that comes last.
        if self._playing:
            if not self._decline(reason):
                self._connect()
                self._decline(reason)
            with contextlib.suppress(grpc.FutureTimeoutError, grpc.FutureCancelledError):
                self._call.exception(timeout=0.1)
        self._disconnect()
        first.cancel()

    def _connect(self) -> None:
        outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        drained = threading.Event()

        def requests() -> Any:
            yield from iter(outbox.get, None)
            drained.set()

        outbox.put(
            (self._resume if self._started or self._probing else self._join).SerializeToString()
        )
        with self._send_lock:
            self._outbox, self._outbox_drained = outbox, drained
            self._writable, self._waiting = False, []
        self._connected_at, self._stream_answered = time.monotonic(), False
        self._channel = self._endpoint.open()
        method: Any = self._channel.stream_stream(self._method, None, self._event.FromString)
        self._call = method(requests(), metadata=self._endpoint.metadata())

    def _disconnect(self) -> None:
        self._outbox.put(None)
        self._call.cancel()
        self._channel.close()

    def _read(self) -> Message:
        """The next event, from a new stream if necessary. Needs _read_lock."""
        while True:
            try:
                event = next(self._call)
            except StopIteration:
                raise ArenaError("the server ended the match without a result") from None
            except grpc.RpcError:
                event = None
            if event is None:
                self._prepare_retry(self._call.code(), self._call.details() or "")
            elif self._probing and event.HasField("resumed"):
                self._probing = False  # The match is running, and only _join gets its Start.
            else:
                self._update_state(event)
                return event
            self._disconnect()
            if self._closed:
                raise ArenaError("the seat was closed")
            self._connect()

    def _update_state(self, event: Message) -> None:
        kind = event.WhichOneof("kind")
        if kind in ("observation", "reveal", "credit"):
            self._confirm(getattr(event, kind).round)
        elif kind == "waiting":
            self._return_seconds = _ROOM_SECONDS
        elif kind == "start":
            print(event.start.file_summary, end="", file=sys.stderr)
            self._return_seconds = event.start.game.settings.return_seconds
            self._join = None  # Its files may be large.
            self._started = self._playing = self._writable = True
        elif kind == "resumed":
            self._resend(event.resumed.next_round)
        elif kind == "forfeit":
            self._playing = False
        elif kind == "result":
            self._playing, self.result = False, event.result
        if not self._stream_answered:
            self._stream_answered = self._reached = True
            self._probing, self._outage_start = False, None
            self._watch_stream()

    def _watch_stream(self) -> None:
        # A weak reference, so that dropping an unclosed seat still cancels its call.
        reference = weakref.ref(self)

        def handle_stream_end(call: Any) -> None:
            seat = reference()
            if seat and seat.result is None and not seat._closed and call.code() != _OK:
                threading.Thread(target=seat._recover, args=(call,), daemon=True).start()

        self._call.add_done_callback(handle_stream_end)

    def _recover(self, call: Any) -> None:
        """Replaces the failed `call`, unless `receive` has already dealt with it."""
        with self._read_lock:
            try:
                while call is self._call and self.result is None and not self._closed:
                    self._inbox.append(self._read())
            except ArenaError as error:
                self._inbox.append(error)

    def _prepare_retry(self, code: grpc.StatusCode, details: str) -> None:
        """Waits before the next stream, or raises the error that ends the match for this seat."""
        probed, self._probing = self._probing, False
        if probed and code == grpc.StatusCode.NOT_FOUND:
            return
        # An entry's match may still be running, or have a result that counts.
        server_failed = self._is_entry and (self._started or probed) and code in _SERVER_FAILURES
        if self._closed or not (code in _BROKEN or server_failed):
            self._playing, self.failure = False, code
            raise ArenaError(details)
        self._probing = self._is_entry and not self._started
        if not self._wait_before_retry():
            self._playing = False
            cause = self._endpoint.explain_status(code, details, self._reached)
            message = f"cannot reach the server at {self._endpoint.address}: {cause}"
            warning = "the match may have counted, so check `arena results`: "
            raise ArenaError(warning + message if self._is_entry else message)

    def _wait_before_retry(self) -> bool:
        """Returns False to give up.

        A server that refuses connections is retried for return_time. One that times out may be
        stalled, with the match's clocks stopped, so it gets OUTAGE_SECONDS more. So does any server
        of an entry, because the entrant must get the result even of a forfeit.
        """
        now = time.monotonic()
        if self._outage_start is None:
            self._outage_start = self._last_timeout = now
        if self._reached and now - self._connected_at > _SLOW_ATTEMPT_SECONDS:
            self._last_timeout = now
        refused_for = now - self._last_timeout
        timeout = _FIRST_CONTACT_SECONDS + self._return_seconds
        if now - self._outage_start > OUTAGE_SECONDS + timeout:
            return False
        if not self._is_entry and refused_for > timeout:
            return False
        time.sleep(min(max(refused_for / 2, 0.002), 0.25))
        return True

    def _confirm(self, heard: int) -> None:
        self._resume.join.heard = heard
        with self._send_lock:
            self._drop_moves_before(heard + 1)

    def _drop_moves_before(self, round: int) -> None:
        while self._unconfirmed and self._unconfirmed[0][0] < round:
            self._unconfirmed.popleft()

    def _resend(self, next_round: int) -> None:
        """A proxy that limits the size of a request breaks every stream at the same move."""
        with self._send_lock:
            self._writable = True
            self._drop_moves_before(next_round)
            if next_round != self._resent_round:
                self._resent_round, self._resend_count = next_round, 0
            size = len(self._unconfirmed[0][1]) if self._unconfirmed else 0
            self._resend_count += size >= _LARGE_MOVE_BYTES
            if self._resend_count >= _MAX_LARGE_MOVE_ATTEMPTS and not self._declined:
                self._unconfirmed.clear()
                self._send_decline(
                    f"the connection broke {self._resend_count} times in a row while it sent the "
                    f"move of round {next_round} ({size} bytes); {PROXY_SIZE_HINT}"
                )
                return
            for _, data in self._unconfirmed:
                self._outbox.put(data)
