"""Moves and news, between numpy and the wire. Whether a move is legal is for the referee to say.

What is checked here is only that the flat arrays will mean what the bot meant.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._schema import FLOAT, INDEX, Message, floats, indices
from .bots import BatchFeedback
from .game import Game


def _array(value: Any, kinds: str, wanted: str) -> NDArray[Any]:
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"act() must give {wanted}, of one length on every lane") from None
    if array.size and array.dtype.kind not in kinds:
        raise TypeError(f"act() must give {wanted}, not {array.flat[0]!r} ({array.dtype})")
    return array


def _rows(value: Any, kinds: str, wanted: str, lanes: int, width: int) -> NDArray[Any]:
    array = _array(value, kinds, wanted)
    if array.shape == (lanes, width) or (width == 1 and array.shape == (lanes,)):
        return array
    each = f"one {wanted.removesuffix('s')}" if width == 1 else f"{width} {wanted}"
    raise ValueError(
        f"act() must give {each} a lane, which makes the shape {(lanes, width)}, "
        f"not the shape {array.shape}"
    )


def _convert_indices(array: NDArray[Any]) -> NDArray[Any]:
    narrow = array.astype(INDEX)
    if (narrow != array).any():
        raise ValueError(f"act() gave {array[narrow != array][0]}, but indices count from 0")
    return narrow


def _is_lone_index(decisions: Any) -> bool:
    """One arm on one lane is the commonest move, and the one where numpy's overhead shows."""
    return (
        type(decisions) is list
        and len(decisions) == 1
        and isinstance(decisions[0], (int, np.integer))
        and 0 <= int(decisions[0]) < 2**32
    )


def _convert_decisions(game: Game, decisions: Any) -> NDArray[Any]:
    """Points, or indices in a game whose decisions have a fixed length."""
    shape = game.lanes, game.decision_length
    if game.decision_kind == "point":
        return _rows(decisions, "biuf", "numbers", *shape).astype(FLOAT)
    return _convert_indices(_rows(decisions, "biu", "integers", *shape))


def _convert_routes(decisions: Any) -> tuple[list[int], NDArray[Any]]:
    """Each lane's link count, and all the links in one array."""
    routes = [_array(route, "iu", "integers").ravel() for route in decisions]
    return [len(route) for route in routes], _convert_indices(np.concatenate(routes))


def _convert_costs(game: Game, costs: Any) -> NDArray[Any]:
    return _rows(costs, "biuf", "numbers", game.lanes, game.cost_width).astype(FLOAT, copy=False)


def write_decisions(game: Game, decisions: Any, move: Message) -> None:
    if game.lanes == 1 and game.single_index and _is_lone_index(decisions):
        move.indices = int(decisions[0]).to_bytes(INDEX.itemsize, "little")
    elif game.decision_kind == "point":
        move.points = _convert_decisions(game, decisions).tobytes()
    elif game.decision_kind == "indices":
        move.indices = _convert_decisions(game, decisions).tobytes()
    else:
        lengths, links = _convert_routes(decisions)
        move.lengths, move.indices = np.array(lengths, INDEX).tobytes(), links.tobytes()


def write_costs(game: Game, costs: Any, move: Message) -> None:
    move.values = _convert_costs(game, costs).tobytes()


def convert_to_lists(game: Game, side: str, move: Any) -> Any:
    """A move for JSON lines, after the same checks and conversions as for gRPC."""
    if side == "adversary":
        return _convert_costs(game, move).tolist()
    if game.lanes == 1 and game.single_index and _is_lone_index(move):
        return [int(move[0])]
    if game.decision_kind != "index_list":
        return _convert_decisions(game, move).tolist()
    lengths, links = _convert_routes(move)
    return [route.tolist() for route in np.split(links, np.cumsum(lengths)[:-1])]


def _by_lane(game: Game, flat: NDArray[Any], move: Message) -> Any:
    """Splits an array that has an entry for each index of `move`."""
    if game.decision_kind == "index_list":
        return np.split(flat, np.cumsum(indices(move.lengths))[:-1])
    return flat.reshape(game.lanes, -1)


def read_decisions(game: Game, reveal: Message) -> Any:
    if game.decision_kind == "point":
        return floats(reveal.points).reshape(game.lanes, -1)
    flat = indices(reveal.indices)
    return flat if game.single_index else _by_lane(game, flat, reveal)


def read_feedback(game: Game, observation: Message, move: Message) -> BatchFeedback:
    feedback = BatchFeedback(observation.round, floats(observation.losses))
    if game.feedback == "full":
        feedback.cost = floats(observation.costs).reshape(game.lanes, -1)
        gradients = observation.gradients  # A linear cost is its own gradient.
        feedback.gradient = (
            floats(gradients).reshape(game.lanes, -1) if gradients else feedback.cost
        )
    elif game.feedback == "semi-bandit":
        feedback.parts = _by_lane(game, floats(observation.parts), move)
    return feedback
