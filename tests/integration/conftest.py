"""`north` and `south` call a whole running service. `desk` is a gateway and a store that no worker serves."""

import itertools
from dataclasses import dataclass, replace

import pytest

from edcem_cli.launcher.embedded import embedded_redis
from edcem_gateway.app import create_app
from edcem_gateway.context import Gateway
from edcem_jobs.keys import create_key
from edcem_jobs.settings import Settings
from edcem_jobs.store import PREFIX, Store
from edcem_jobs.worker.claims import Claimant
from edcem_preprocessing.steps import STEPS as PREPROCESSING
from edcem_scoring.steps import STEPS as SCORING
from edcem_training.steps import STEPS as TRAINING
from edcem_trees.steps import STEPS as TREES
from tests.integration.calling import Caller
from tests.running import running_site

_STEPS = {"preprocessing": PREPROCESSING, "training": TRAINING, "scoring": SCORING, "trees": TREES}
_tokens = itertools.count()


@dataclass(frozen=True)
class Desk:
    store: Store
    north: Caller
    south: Caller

    def claimant(self, stage, **steps):
        return Claimant(self.store, stage, steps or _STEPS[stage])

    def work(self, *stages):
        """Take turns in this process until these stages, or all, have nothing left."""
        for stage in stages or _STEPS:
            while self.store.redis.exists(f"{PREFIX}turns:{stage}"):
                self.claimant(stage).take_turn(f"turn-{next(_tokens)}")

    def kinds_of_key(self):
        return {key.decode().removeprefix(PREFIX).partition(":")[0] for key in self.store.redis.scan_iter()}


@pytest.fixture(scope="session")
def spare_redis(tmp_path_factory):
    with embedded_redis(tmp_path_factory.mktemp("spare")) as url:
        yield url


@pytest.fixture
def open_desk(spare_redis):
    """Keywords are settings."""
    stores = []

    def opened(**settings):
        gateway = Gateway.of(replace(Settings(spare_redis), **settings))
        stores.append(gateway.store)
        gateway.store.redis.flushall()
        app = create_app(gateway)
        return Desk(
            gateway.store,
            *(Caller(app, name, create_key(gateway.store, name)) for name in ("north", "south")),
        )

    yield opened
    for store in stores:
        store.close()


@pytest.fixture
def desk(open_desk):
    return open_desk()


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    with running_site(
        tmp_path_factory.mktemp("service"), environment={"EDCEM_METRICS_TOKEN": "scraper"}
    ) as site:
        yield site


@pytest.fixture(scope="session")
def north(service):
    return Caller(service.url, "north", service.north.key)


@pytest.fixture(scope="session")
def south(service):
    return Caller(service.url, "south", service.south.key)


@pytest.fixture(scope="session")
def east(service):
    """A third, for studies. Its name is not ASCII."""
    return Caller(service.url, "东方医院", service.stack.create_key("东方医院"))
