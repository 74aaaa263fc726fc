"""python_learners.py ADDRESS single|batch: prints a learner's lane-rounds a second."""

import sys

import bandit_arena as ba
import numpy as np
from numpy.typing import NDArray


class Greedy(ba.Learner):
    def start(self, game: ba.Game, rng: np.random.Generator) -> None:
        self.means = [0.0] * game.choices
        self.pulls = [1] * game.choices

    def act(self) -> int:
        self.arm = self.means.index(min(self.means))
        return self.arm

    def observe(self, feedback: ba.Feedback) -> None:
        self.pulls[self.arm] += 1
        self.means[self.arm] += (feedback.loss - self.means[self.arm]) / self.pulls[self.arm]


class BatchGreedy(ba.BatchLearner):
    arms: NDArray[np.intp]

    def start(self, game: ba.Game, rng: np.random.Generator) -> None:
        self.means = np.zeros((game.lanes, game.choices))
        self.pulls = np.ones_like(self.means)

    def act(self) -> NDArray[np.intp]:
        self.arms = np.asarray(self.means.argmin(axis=1), np.intp)
        return self.arms

    def observe(self, feedback: ba.BatchFeedback) -> None:
        played = np.arange(self.game.lanes), self.arms
        self.pulls[played] += 1
        self.means[played] += (feedback.loss - self.means[played]) / self.pulls[played]


if __name__ == "__main__":
    address, kind = sys.argv[1:]
    bot, lanes, rounds = (Greedy, 1, 5000) if kind == "single" else (BatchGreedy, 1024, 2000)
    result = ba.play(
        bot, against="bernoulli", server=address, lanes=lanes, rounds=rounds, progress=False
    )
    print(lanes * rounds / result.seconds)
