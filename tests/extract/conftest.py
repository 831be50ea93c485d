import pytest

from kenkui_pipeline.extract import models
from kenkui_pipeline.extract.ocr import recognition
from tests.support.readers import Script


@pytest.fixture
def script(home, monkeypatch):
    """Puts a scripted reader in the place of every OCR engine, inside the real worker."""
    monkeypatch.setattr(recognition, "TASK", "tests.support.readers:read_pages")
    return Script(home)


@pytest.fixture
def install(home, monkeypatch):
    """Makes a model look installed or not, whatever this machine has."""

    def install(name, *, package=True, weights=True, **changes):
        model = models.MODELS[name]._replace(package="pytest" if package else "absent", **changes)
        monkeypatch.setitem(models.MODELS, name, model)
        if weights:
            model.folder(home).mkdir(parents=True)
            (model.folder(home) / "config.json").write_text("{}")

    return install
