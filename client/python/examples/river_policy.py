"""Plays a policy from the library river: pip install river"""

import bandit_arena as ba
import numpy as np
from river import bandit, proba


class River(ba.Learner):
    def start(self, game: ba.Game, rng: np.random.Generator) -> None:
        seed = int(rng.integers(2**32))
        self.policy = bandit.ThompsonSampling(proba.Beta(), seed=seed)

    def act(self) -> int:
        self.arm = self.policy.pull(range(self.game.choices))
        return self.arm

    def observe(self, feedback: ba.Feedback) -> None:
        # The Beta posterior counts successes: draw one, with the scaled reward as its probability.
        low, high = self.game.loss_range
        success = self.rng.random() * (high - low) < high - feedback.loss
        self.policy.update(self.arm, success)


if __name__ == "__main__":
    print(ba.play(River, against="bernoulli", feedback="one-bit", rounds=2000, lanes=4))
