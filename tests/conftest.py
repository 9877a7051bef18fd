import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile(
    "edcem",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("EDCEM_TEST_EXAMPLES", 60)),
)
settings.load_profile("edcem")


@pytest.fixture(autouse=True)
def english(monkeypatch):
    monkeypatch.setenv("EDCEM_LANG", "en")


@pytest.fixture(scope="session")
def reference_data():
    """The folder of real tables and published results: data/, trees/data/ and example/."""
    folder = os.environ.get("EDCEM_REFERENCE_DATA")
    if not folder:
        pytest.skip("EDCEM_REFERENCE_DATA is not set")
    return Path(folder)
