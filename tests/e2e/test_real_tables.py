import subprocess

import orjson
import pytest

import edcem
from tests.running import EDCEM

pytestmark = pytest.mark.parametrize("name", ["asem", "antidepressants"])


def test_the_services_give_the_librarys_result_and_model(name, reference_data, north):
    data, scheme = (reference_data / "data" / name / file for file in ("data.csv", "scheme.yaml"))
    expected = edcem.evaluate(data, scheme)
    job = north.wait(north.submit("evaluation", data=data, scheme=scheme).id)
    assert north.result(job.id).to_dict() == expected.document().to_dict()
    assert north.download_model(job.model).content == expected.model.to_json()
    assert north.run("evaluation", data=data, model=job.model).records() == expected.document().records()


def test_the_command_prints_the_same_with_a_server(name, reference_data, site):
    data, scheme = (reference_data / "data" / name / file for file in ("data.csv", "scheme.yaml"))
    before = {job.id for job in site.south.client.jobs()}
    command = [EDCEM, "evaluate", data, "--scheme", scheme, "--format", "json"]
    printed = subprocess.run(
        command, env=site.environment(site.south), capture_output=True, check=True
    ).stdout
    assert orjson.loads(printed) == edcem.evaluate(data, scheme).document().to_dict()
    assert {job.id for job in site.south.client.jobs()} - before
