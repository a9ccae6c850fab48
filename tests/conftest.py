import gc
import os
import time

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from cardhall.cli import cardhall
from cardhall.settings.folders import Home

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 60)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="A test that is skipped fails.")


def pytest_collection_finish():
    # Searching the imports and the tests for garbage, over and over, slows the run.
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_sessionfinish():
    # Otherwise pytest's last collections take so long that a worker is interrupted, with a warning.
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", report.longrepr[2]
    return report


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a folder of its own, English, and the same clock."""
    for name in (
        "NO_COLOR",
        "LANGUAGE",
        "LC_ALL",
        "LC_MESSAGES",
        "SSH_CONNECTION",
        "VISUAL",
        "EDITOR",
    ):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("CARDHALL_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.setattr("cardhall.hall.presence.INTERVAL", 0)
    monkeypatch.setenv("TZ", "UTC")
    time.tzset()
    return Home.at(tmp_path / "home")


@pytest.fixture
def run():
    """Runs a `cardhall` command in this process. A traceback fails the test."""
    return lambda *words: CliRunner().invoke(
        cardhall, list(map(str, words)), catch_exceptions=False
    )
