"""Entering a competition."""

import secrets
import sys
import time
from typing import Any

import grpc

from ._endpoint import Endpoint, InvitePath
from ._lanes import BotSource, Entrant
from ._play import is_watched, play_if_hosted, play_seat
from ._schema import MESSAGES, Message, enum_word
from ._seat import OUTAGE_SECONDS, TRANSIENT, Seat
from .errors import ArenaError, Forfeited
from .result import Result, read_result

_ASK_EVERY_SECONDS = 0.25
_MAX_BACKOFF_SECONDS = 2.0  # A waiting bot must ask every 3 s.
_CALL_SECONDS = 60.0
_REPLAY_SECONDS = 3600.0  # For matches that fail one after another.
_FULL = grpc.StatusCode.RESOURCE_EXHAUSTED
_ACCESS_DENIED = {grpc.StatusCode.UNAUTHENTICATED, grpc.StatusCode.PERMISSION_DENIED}
# NOT_FOUND: the seat reconnected, and the server had stored no result for it.
_REPLAYABLE = TRANSIENT | {grpc.StatusCode.NOT_FOUND}


class _Backoff:
    """Exponential back-off over consecutive failures."""

    def __init__(self, timeout_seconds: float) -> None:
        self._timeout_seconds = timeout_seconds
        self._delay_seconds = _ASK_EVERY_SECONDS
        self._first_failure: float | None = None

    def wait_before_retry(self) -> bool:
        """Sleeps, or returns False if the first failure is more than the timeout ago."""
        if self._first_failure is None:
            self._first_failure = time.monotonic()
        if time.monotonic() - self._first_failure > self._timeout_seconds:
            return False
        time.sleep(self._delay_seconds)
        self._delay_seconds = min(2 * self._delay_seconds, _MAX_BACKOFF_SECONDS)
        return True


def _next_step(endpoint: Endpoint, request: Message) -> Message:
    """The first call is not retried, so that a wrong address or a used-up quota is reported."""
    backoff = _Backoff(OUTAGE_SECONDS)
    while True:
        with endpoint.open() as channel:
            call: Any = channel.unary_unary("/arena.v1.Competition/NextStep")
            try:
                reply = call(request.SerializeToString(), _CALL_SECONDS, endpoint.metadata())
                return MESSAGES["Step"].FromString(reply)
            except grpc.RpcError as error:
                code, details = error.code(), error.details() or ""
        if not (request.entry and code in TRANSIENT and backoff.wait_before_retry()):
            raise ArenaError(f"{endpoint.address}: {endpoint.explain_status(code, details)}")


def _play_match(seat: Seat, entrant: Entrant, progress: bool) -> Result:
    try:
        return play_seat(seat, entrant, secrets.randbits(64), progress)
    except ArenaError:
        if seat.result is None:
            raise
        return read_result(seat.result, None)  # The match ended before its Start arrived.


def _wait_before_replay(backoff: _Backoff, reason: str, progress: bool) -> None:
    if progress:
        print(f"retrying: {reason}", file=sys.stderr)
    if not backoff.wait_before_retry():
        raise ArenaError(reason)


def _counts(result: Result, side: str) -> bool:
    """Raises Forfeited for a failed qualifier."""
    if result.kind != "qualifier":
        return result.ending != "interrupted"
    for forfeit in result.forfeits:
        if forfeit.seat == side:
            words = f"the bot did not qualify, which costs no entry: {forfeit.message}"
            raise Forfeited(words, result)
    return False


def enter(
    bot: BotSource,
    *,
    invite: InvitePath,
    server: str | None = None,
    name: str | None = None,
    resume: bool = False,
    progress: bool | None = None,
) -> list[Result]:
    """Enters a server's competition, and plays what it assigns until the entry is done.

    Returns the matches that count, forfeits included. Each match gets a fresh bot. After a
    restart or a stall of the server, and after a match that it refused for capacity, interrupted or
    could not store, this asks for the next step again.

    Args:
        bot: A bot's class, a function that makes one, or an instance to copy.
        invite: The team's invite file.
        server: The server's address. By default, the invite's.
        name: The bot's name on the boards. By default, its class's.
        resume: Go on with a finished entry's league, instead of entering anew.
        progress: Whether to show each step. By default, on a terminal or in a notebook.

    Raises:
        Forfeited: The bot failed its qualifier, which costs no entry.
        ArenaError: The entry was refused, or the server could not be reached.
    """
    entrant = Entrant(bot)
    play_if_hosted([entrant])
    side, name = entrant.side, name or entrant.name
    progress = is_watched() if progress is None else progress
    endpoint = Endpoint.choose(server, invite)
    request = MESSAGES["NextStepRequest"](seat=f"SEAT_{side.upper()}", bot=name, resume=resume)
    results: list[Result] = []
    said, backoff = "", _Backoff(_REPLAY_SECONDS)
    while True:
        step = _next_step(endpoint, request)
        if progress and step.text != said:
            print(step.text, file=sys.stderr)
        request.entry, said = step.entry, step.text
        if enum_word(step, "action") == "done":
            return results
        if enum_word(step, "action") == "wait":
            time.sleep(_ASK_EVERY_SECONDS)
            continue
        entrant = Entrant(bot)
        seat = Seat(endpoint, side, MESSAGES["Join"](name=name, entry=step.entry))
        try:
            result = _play_match(seat, entrant, progress)
        except ArenaError as error:
            if seat.failure is None or seat.failure in _ACCESS_DENIED:
                raise
            # An opponent may have declined, or not come. The server limits how often it is offered.
            if step.against_entry and seat.failure != _FULL:
                time.sleep(_ASK_EVERY_SECONDS)
            elif seat.failure in _REPLAYABLE:
                _wait_before_replay(backoff, str(error), progress)
            else:
                raise
            continue
        if _counts(result, side):
            results.append(result)
        if result.ending == "interrupted":
            reason = f"the match was interrupted: {result.interruption}"
            _wait_before_replay(backoff, reason, progress)
        else:
            backoff = _Backoff(_REPLAY_SECONDS)
