import pytest

from tests.webapp.experiments import chefs
from webapp.core.store import DatabaseStore


@pytest.fixture
def warm(db, settings):
    chefs.warm_cache(DatabaseStore(), settings.LLM)


@pytest.fixture
def gate(monkeypatch, tmp_path):
    """The file that makes the test chefs misbehave."""
    (tmp_path / "gate").touch()
    monkeypatch.setenv("GATE", str(tmp_path / "gate"))
    monkeypatch.setenv("CAUSALPLAN_CHEFS", chefs.REGISTERED)
    return tmp_path / "gate"
