"""Playing a match."""

import os
import secrets
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from ._endpoint import Endpoint, InvitePath
from ._lanes import BotSource, Entrant
from ._moves import read_decisions, read_feedback, write_costs, write_decisions
from ._request import Settings, make_join, whole_number
from ._schema import MESSAGES
from ._seat import Seat
from ._stdio import serve, started_by_arena
from .errors import ArenaError, CannotPlay, Forfeited, Interrupted
from .game import Game, read_game
from .result import Result, read_result

if TYPE_CHECKING:
    from typing_extensions import Unpack


def is_watched() -> bool:
    return sys.stderr.isatty() or "ipykernel" in sys.modules


def await_game(seat: Seat, progress: bool) -> Game:
    while True:
        kind, content = seat.receive()
        if kind == "start":
            return read_game(content.game)
        if kind == "waiting" and progress:
            print(f"Waiting in room {content.room!r} for an opponent", file=sys.stderr)


def _play_rounds(seat: Seat, side: str, game: Game, bot: Any, progress: bool) -> Any:
    """Returns the result's message."""
    write = write_decisions if side == "learner" else write_costs
    lead = game.window if side == "adversary" and game.oblivious else 1
    heard, sent, last = 0, 0, game.rounds
    with tqdm(total=last, unit=" rounds", leave=False, delay=0.5, disable=not progress) as bar:
        while True:
            while sent < (limit := min(heard + lead, last)):
                sent += 1
                request = seat.new_move(sent)
                write(game, bot.act(), request.move)
                seat.send(request, may_wait=heard + lead // 2 < sent < limit)
            kind, content = seat.receive()
            if kind == "result":
                return content
            if kind == "forfeit":
                last = 0
                continue
            bar.update(content.round - heard)
            heard = content.round
            if kind == "observation":
                bot.observe(read_feedback(game, content, request.move))
            elif kind == "reveal":
                bot.observe(read_decisions(game, content))


def play_seat(seat: Seat, entrant: Entrant, bot_seed: int, progress: bool) -> Result:
    with seat:
        game = await_game(seat, progress)
        try:
            bot = entrant.start(game, bot_seed)
        except CannotPlay as refusal:
            seat.close(str(refusal))
            raise
        return read_result(_play_rounds(seat, entrant.side, game, bot, progress), bot_seed)


def play_if_hosted(entrants: list[Entrant]) -> None:
    """Under `arena play` or in a sealed container, plays the host's match and ends the process."""
    if started_by_arena():
        serve(entrants)
    if address := os.environ.get("ARENA_SEAT"):
        seat = Seat(Endpoint(address), entrants[0].side, MESSAGES["Join"]())
        play_seat(seat, entrants[0], secrets.randbits(64), progress=False)
        sys.exit()


def _play_pair(seats: list[Seat], entrants: list[Entrant], bot_seed: int, progress: bool) -> Result:
    """The second bot plays on another thread. If either fails, both stop."""
    failures: list[BaseException] = []

    def take(side: int) -> Result | None:
        try:
            return play_seat(seats[side], entrants[side], bot_seed, progress and side == 0)
        except BaseException as failure:
            failures.append(failure)
            seats[1 - side].close("its opponent failed")
            return None

    with ThreadPoolExecutor(1) as pool:
        pool.submit(take, 1)
        result = take(0)
    if failures:
        # A bot's own exception is the cause of any refusal beside it.
        raise min(failures, key=lambda failure: type(failure) is ArenaError)
    assert result
    return result


def check_ending(result: Result, own_sides: list[str]) -> Result:
    for forfeit in result.forfeits:
        if forfeit.seat in own_sides:
            raise Forfeited(forfeit.message, result)
    if result.ending == "interrupted":
        raise Interrupted(f"the match was interrupted: {result.interruption}", result)
    return result


def play(
    bot: BotSource,
    *,
    against: str | BotSource | None = None,
    room: str | None = None,
    server: str | None = None,
    invite: InvitePath | None = None,
    name: str | None = None,
    seed: int | None = None,
    bot_seed: int | None = None,
    progress: bool | None = None,
    **settings: "Unpack[Settings]",
) -> Result:
    """Plays one match, and returns its result.

    In a script that `arena check` or `arena play` has started, or in a sealed container, it plays
    their match instead.

    Args:
        bot: A bot's class, a function that makes one, or an instance to copy.
        against: A house bot's spec, or a bot of your own for the other seat.
        room: Instead, where to meet a remote opponent.
        server: The server's address. Without it or `invite`, a private one is started.
        invite: An invite file from a server's host.
        name: The bot's name in the result. By default, its class's.
        seed: Repeats the match. By default it is drawn, and reported in the result.
        bot_seed: Seeds your own bots. By default it is `seed`, or else drawn and reported.
        progress: Whether to show a progress bar. By default, on a terminal or in a notebook.
        settings: The game: space, costs, feedback, oblivious, rounds, lanes, record and clocks.

    Raises:
        Forfeited: Your bot forfeited.
        Interrupted: The server could not finish the match.
        ArenaError: The match was refused, or the server could not be reached.
    """
    entrants = [Entrant(bot)]
    if against is not None and not isinstance(against, str):
        entrants.append(Entrant(against))
        if entrants[0].side == entrants[1].side or room is not None:
            raise TypeError("two bots of your own must be a learner and an adversary, in no room")
        against, room = None, secrets.token_hex(16)
    play_if_hosted(entrants)
    entrants[0].name = name or entrants[0].name
    if bot_seed is not None:
        bot_seed = whole_number("bot_seed", bot_seed)
    else:
        bot_seed = secrets.randbits(64) if seed is None else whole_number("seed", seed)
    if progress is None:
        progress = is_watched()

    joins = [make_join(entrant.name, against, room, seed, settings) for entrant in entrants]
    endpoint = Endpoint.choose(server, invite)
    seats = [Seat(endpoint, e.side, join) for e, join in zip(entrants, joins, strict=True)]
    if len(seats) == 1:
        result = play_seat(seats[0], entrants[0], bot_seed, progress)
    else:
        result = _play_pair(seats, entrants, bot_seed, progress)
    return check_ending(result, [entrant.side for entrant in entrants])
