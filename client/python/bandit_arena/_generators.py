"""Keeps the random generators that bots create themselves independent across lanes."""

import gc
import hashlib
import pickle
import random
from collections.abc import Iterator, Sequence
from types import FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np

# numpy's Generator and RandomState each hold a BitGenerator, which has their state.
_Generator = np.random.BitGenerator | random.Random
_LEAF_TYPES = (int, float, str, bytes, type, ModuleType, FrameType, random.SystemRandom)


def _find_generators(root: object, visited: dict[int, object]) -> Iterator[_Generator]:
    """Yields the generators reachable from `root` that are not in `visited`, which it extends."""
    pending = [root]
    while pending:
        item = pending.pop()
        if issubclass(type(item), _LEAF_TYPES) or id(item) in visited:
            continue
        visited[id(item)] = item
        if isinstance(item, _Generator):
            yield item
        elif isinstance(item, FunctionType):
            pending += [item.__closure__, item.__defaults__]  # Its globals are shared.
        else:
            pending += gc.get_referents(item)


def _hash_state(generator: _Generator) -> bytes:
    state = generator.getstate() if isinstance(generator, random.Random) else generator.state
    return hashlib.sha256(pickle.dumps(state)).digest()


def _reseed(generator: _Generator, seed: int) -> None:
    if isinstance(generator, random.Random):
        generator.seed(seed)
    else:
        generator.state = type(generator)(seed).state


def reseed_duplicate_generators(
    bots: Sequence[Any], streams: Sequence[np.random.SeedSequence]
) -> None:
    """Reseeds each generator whose state equals that of a generator on an earlier lane.

    Copying a bot, or a constant seed in its code, creates such duplicates. The new seed is derived
    from the lane's entry in `streams` and the old state. Lane 0 is never changed.
    """
    if len(bots) == 1:
        return
    visited: dict[int, object] = {id(own): own for bot in bots for own in (bot.game, bot.rng)}
    first_lanes: dict[bytes, int] = {}
    for lane, (bot, stream) in enumerate(zip(bots, streams, strict=True)):
        for generator in _find_generators(bot, visited):
            state_hash = _hash_state(generator)
            if first_lanes.setdefault(state_hash, lane) != lane:
                digest = hashlib.sha256(state_hash + stream.generate_state(4).tobytes()).digest()
                _reseed(generator, int.from_bytes(digest, "little"))
