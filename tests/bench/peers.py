"""peers.py kaggle|vowpalwabbit: prints that peer's steps a second on 10 arms, on its last line.

It runs in an environment of its own, which `install` makes.
"""

import random
import subprocess
import sys
import time
from pathlib import Path

ENVIRONMENT = Path(__file__).resolve().parents[2] / "build" / "peers"
# kaggle-environments asks for the needs of all its games, and `mab` has only the last three here.
PACKAGES = ["vowpalwabbit==9.11.9", "jsonschema==4.26.0", "numpy==2.4.6", "requests==2.34.2"]
KAGGLE = "kaggle-environments==1.33.3"
ARMS = 10


def install() -> Path:
    """Returns the environment's Python."""
    python, stamp = ENVIRONMENT / "bin" / "python", ENVIRONMENT / "installed.txt"
    wanted = " ".join([*PACKAGES, KAGGLE])
    if not stamp.exists() or stamp.read_text() != wanted:
        subprocess.run([sys.executable, "-m", "venv", ENVIRONMENT], check=True)
        pip = [str(python), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, "--no-warn-conflicts", *PACKAGES], check=True)
        subprocess.run([*pip, "--no-deps", KAGGLE], check=True)
        stamp.write_text(wanted)
    return python


def kaggle(steps: int = 1000) -> float:
    import kaggle_environments

    game = kaggle_environments.make("mab", {"banditCount": ARMS, "episodeSteps": steps})
    began = time.perf_counter()
    assert len(game.run(["random", "round_robin"])) == steps
    return steps / (time.perf_counter() - began)


def vowpalwabbit(steps: int = 20_000) -> float:
    from vowpalwabbit import Workspace

    learner, arms = Workspace(f"--cb_explore {ARMS} --quiet"), range(ARMS)
    began = time.perf_counter()
    for _ in range(steps):
        chances = learner.predict("|")
        (arm,) = random.choices(arms, chances)
        loss = int(random.random() < (0.5 if arm else 0.4))
        learner.learn(f"{arm + 1}:{loss}:{chances[arm]} |")
    return steps / (time.perf_counter() - began)


if __name__ == "__main__":
    print({"kaggle": kaggle, "vowpalwabbit": vowpalwabbit}[sys.argv[1]]())
