"""Playing over standard input and output, for a script that the `arena` program has started."""

import json
import os
import sys
from typing import Any, NoReturn

import numpy as np

from ._lanes import Entrant
from ._moves import convert_to_lists
from ._schema import MESSAGES, PACKED, Message
from .bots import BatchFeedback
from .errors import CannotPlay
from .game import Game, read_game


def started_by_arena() -> bool:
    return "ARENA_STDIO" in os.environ


def _fill(message: Message, fields: dict[str, Any]) -> Message:
    for field in message.DESCRIPTOR.fields:
        value, target = fields.get(field.name), getattr(message, field.name)
        if value is None:
            continue
        if field.full_name in PACKED:
            setattr(message, field.name, np.array(value, PACKED[field.full_name]).tobytes())
        elif isinstance(value, dict):
            _fill(target, value)
        elif isinstance(value, list):
            for item in value:
                _fill(target.add(), item) if field.message_type else target.append(item)
        elif field.enum_type:
            ending = "_" + value.upper().replace("-", "_")
            number = next(v.number for v in field.enum_type.values if v.name.endswith(ending))
            setattr(message, field.name, number)
        else:
            setattr(message, field.name, value)
    return message


def _by_lane(game: Game, rows: Any, dtype: type) -> Any:
    if game.decision_kind == "index_list":
        return [np.array(row, dtype) for row in rows]
    return np.array(rows, dtype)


def _news(game: Game, line: dict[str, Any]) -> Any:
    if "decision" in line:
        return _by_lane(game, line["decision"], float if game.decision_kind == "point" else int)
    arrays = {
        name: np.array(line[name], float) for name in ("loss", "cost", "gradient") if name in line
    }
    parts = _by_lane(game, line["parts"], float) if "parts" in line else None
    return BatchFeedback(line["round"], parts=parts, **arrays)


def serve(entrants: list[Entrant]) -> NoReturn:
    """Plays one match, and ends the process. Whatever the bot prints goes to standard error."""
    del os.environ["ARENA_STDIO"]
    moves = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    start = json.loads(sys.stdin.readline())
    game = read_game(_fill(MESSAGES["Game"](), start["game"]))
    try:
        entrant = next((each for each in entrants if each.side == start["seat"]), None)
        if entrant is None:
            raise CannotPlay(f"the script has no {start['seat']}")
        bot = entrant.start(game, int(start.get("bot_seed", start["seed"])))
    except CannotPlay as refusal:
        print(json.dumps({"decline": str(refusal)}), file=moves, flush=True)
        sys.exit()
    for line in map(json.loads, sys.stdin):
        if line["type"] == "act":
            move = convert_to_lists(game, entrant.side, bot.act())
            print(json.dumps(move), file=moves, flush=True)
        elif line["type"] == "observe":
            bot.observe(_news(game, line))
    sys.exit()
