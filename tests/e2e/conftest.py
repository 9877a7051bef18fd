import pytest

from edcem.examples import example_files
from edcem_cli.launcher.embedded import embedded_redis
from tests.running import running_site


@pytest.fixture(scope="session")
def redis_url(tmp_path_factory):
    """A real Redis with no service on it."""
    with embedded_redis(tmp_path_factory.mktemp("redis")) as url:
        yield url


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """Redis, the gateway and every worker, shared by all tests: do not count on its lists being empty."""
    with running_site(tmp_path_factory.mktemp("site")) as running:
        yield running


@pytest.fixture(scope="session")
def north(site):
    return site.north.client


@pytest.fixture(scope="session")
def south(site):
    return site.south.client


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder, with the bundled example in it."""
    for file in example_files().values():
        file.save(tmp_path / file.name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("EDCEM_SERVER", raising=False)
    return tmp_path


@pytest.fixture(params=["in process", "on a server"])
def where(request, monkeypatch):
    if request.param == "in process":
        return []
    site = request.getfixturevalue("site")
    monkeypatch.setenv("EDCEM_KEY", site.north.key)
    return ["--server", site.url]
