"""What the images of `arena new` hold. test_sealed.py plays them."""

import pytest
from images import docker

UNCOMPILED = """
import importlib.util, os, sys
sys.path.insert(0, "/bot")
import bot
files = {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())}
sources = [file for file in files if file.endswith(".py")]
assert any("bandit_arena" in file for file in sources)
print([file for file in sources if not os.path.exists(importlib.util.cache_from_source(file))])
"""


@pytest.fixture(scope="module")
def python(python_bot_image):
    return python_bot_image("learner")


@pytest.fixture(scope="module")
def cpp(cpp_bot_image):
    return cpp_bot_image("adversary")


def inside(image, *command):
    return docker("run", "--rm", "--network=none", "--read-only", image, *command)


def test_a_python_bot_has_nothing_to_compile_when_it_starts(python):
    assert inside(python, "/venv/bin/python", "-c", UNCOMPILED) == "[]"


def test_a_python_image_holds_the_bot_and_no_invite(python):
    assert inside(python, "sh", "-c", "ls *.py *.invite *.whl 2>/dev/null || true") == "bot.py"


def test_a_cpp_image_plays_offline_without_a_seat(cpp):
    assert inside(cpp).startswith("mean regret ")
