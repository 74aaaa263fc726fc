"""Any bot, as a batch bot."""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np

from ._generators import reseed_duplicate_generators
from .bots import Adversary, BatchAdversary, BatchFeedback, BatchLearner, Bot, Feedback, Learner
from .game import Game

# A bot's class, a function of no arguments that makes one, or an instance to copy.
BotSource = Callable[[], Bot] | Bot


class _LearnerLanes(BatchLearner):
    def __init__(self, lanes: list[Any]) -> None:
        self._lanes = lanes

    def act(self) -> list[Any]:
        return [lane.act() for lane in self._lanes]

    def observe(self, feedback: BatchFeedback) -> None:
        cost, gradient, parts = feedback.cost, feedback.gradient, feedback.parts
        for i, loss in enumerate(feedback.loss.tolist()):
            own = Feedback(feedback.round, loss)
            if cost is not None and gradient is not None:
                own.cost, own.gradient = cost[i], gradient[i]
            if parts is not None:
                own.parts = parts[i]
            self._lanes[i].observe(own)


class _AdversaryLanes(BatchAdversary):
    def __init__(self, lanes: list[Any]) -> None:
        self._lanes = lanes

    def act(self) -> list[Any]:
        return [lane.act() for lane in self._lanes]

    def observe(self, decisions: Any) -> None:
        for lane, decision in zip(self._lanes, decisions, strict=True):
            lane.observe(decision)


class Entrant:
    """A bot that is ready to be started in a game."""

    def __init__(self, source: BotSource) -> None:
        self._make = source if callable(source) else lambda: copy.deepcopy(source)
        self._first = self._make()
        if not isinstance(self._first, Learner | BatchLearner | Adversary | BatchAdversary):
            raise TypeError(
                f"{source!r} is not a bot: derive it from ba.Learner, ba.Adversary, "
                "ba.BatchLearner or ba.BatchAdversary"
            )
        self.name = type(self._first).__name__
        self.side = "learner" if isinstance(self._first, Learner | BatchLearner) else "adversary"

    def start(self, game: Game, seed: int) -> Any:
        """Returns the started batch bot. The two sides get separate streams from one seed."""
        batch = isinstance(self._first, BatchLearner | BatchAdversary)
        bots = [self._first, *(self._make() for _ in range(0 if batch else game.lanes - 1))]
        streams = np.random.SeedSequence([int(self.side == "learner"), seed]).spawn(len(bots))
        for bot, stream in zip(bots, streams, strict=True):
            bot.game, bot.rng = game, np.random.default_rng(stream)
        # Twice: `start` may draw from a generator of `__init__`, or create another.
        reseed_duplicate_generators(bots, streams)
        for bot in bots:
            bot.start(game, bot.rng)
        reseed_duplicate_generators(bots, streams)
        if batch:
            return self._first
        return _LearnerLanes(bots) if self.side == "learner" else _AdversaryLanes(bots)
