import images
import pytest


def pytest_collection_modifyitems(items):
    """A test's time does not include building its images, which are fixtures."""
    for item in items:
        if item.path.is_relative_to(images.HERE):
            own = item.get_closest_marker("timeout")
            limit = pytest.mark.timeout(own.args[0] if own else 600, func_only=True)
            item.add_marker(limit, append=False)


@pytest.fixture(scope="session")
def base_image():
    return images.base()


@pytest.fixture(scope="session")
def postgres_image():
    return images.postgres()


@pytest.fixture(scope="session")
def arena_image():
    return images.arena()


@pytest.fixture(scope="session")
def python_bot_image(tmp_path_factory):
    """python_bot_image(seat="learner", source=None) gives an image's name."""
    return images.BotImages("python", tmp_path_factory.mktemp("python"))


@pytest.fixture(scope="session")
def cpp_bot_image(tmp_path_factory):
    """cpp_bot_image(seat="learner", source=None) gives an image's name."""
    return images.BotImages("cpp", tmp_path_factory.mktemp("cpp"))


@pytest.fixture
def compose(arena_image):
    """compose(*files, **variables) gives an `images.Compose`, which is removed after the test."""
    projects = []

    def project(*files, **variables):
        projects.append(images.Compose(*files, **{"ARENA_IMAGE": arena_image} | variables))
        return projects[-1]

    yield project
    for made in projects:
        print(made("logs", "--no-color", "--tail=40"))
        made("down", "--volumes", "--timeout=1")
