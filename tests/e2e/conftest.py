import pytest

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
