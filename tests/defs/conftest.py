import dagster as dg
import pytest

from kenkui_pipeline.defs import automation
from kenkui_pipeline.defs.instance import use_instance
from tests.support.deployment import Deployment
from tests.support.shelves import write


@pytest.fixture
def dagster(home, monkeypatch):
    monkeypatch.setenv("DAGSTER_HOME", "")
    monkeypatch.setattr(automation, "WRITING_SECONDS", 0)
    write(home / "library.toml", "settle_seconds = 0\nbatch_size = 4\n")
    with dg.DagsterInstance.from_config(str(use_instance(home))) as instance:
        yield Deployment(home, instance)
