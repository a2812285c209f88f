import json
import os
import shutil
import signal
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import sync_playwright

from turnloom.registry import registry
from turnloom_sim.cli import main
from turnloom_sim.runner.tally import Tally

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin in every process that a test starts

# A background job ignores Ctrl-C, and the processes that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    """`make test` leaves out the slow tests, and any that need a browser or PostgreSQL."""
    for item in items:
        if "browser" in item.fixturenames or "postgres" in item.name:
            item.add_marker(pytest.mark.slow)
        if "browser" in item.fixturenames and "[postgresql]" in item.name:  # its twin runs on SQLite
            item.add_marker(pytest.mark.lengthy)


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def refusal(self):
        """The one sentence of a usage error."""
        assert (self.status, self.out) == (2, ""), self
        assert self.err.startswith("sim: ")
        assert self.err.count("\n") == 1
        return self.err


@pytest.fixture(autouse=True)
def data_folder(monkeypatch, tmp_path_factory):
    """No test touches the user's own profile."""
    monkeypatch.setenv("TURNLOOM_DATA", str(tmp_path_factory.mktemp("data")))


@pytest.fixture(autouse=True)
def no_fallbacks(monkeypatch, request):
    """A game that the compiled loop gives up is played in Python, with the right result. No test may pass that way."""
    if "falls_back" not in request.keywords:
        monkeypatch.setattr(Tally, "count_fallback", lambda _, cause: pytest.fail(f"the compiled loop failed: {cause}"))
        monkeypatch.setattr(
            "turnloom.engine.policies._report_fallback", lambda name: pytest.fail(f"{name} failed compiled")
        )


@pytest.fixture
def sim(capfd, monkeypatch, tmp_path):
    """Runs the command in this process, in an empty folder. A list adds arguments that hold spaces."""
    monkeypatch.chdir(tmp_path)

    def run(command, *more):
        capfd.readouterr()
        monkeypatch.setattr(sys, "argv", ["sim", *command.split(), *map(str, more)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capfd.readouterr()
        kept = [line for line in err.splitlines(keepends=True) if "compiling the rules" not in line]
        return Result(stop.value.code, out, "".join(kept))

    return run


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("the pages are untested: Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def small_games(with_plugins, monkeypatch):
    """Installs the games of `small_games.py`, here and in the workers that a test starts."""
    folder = with_plugins(small_games="small_games")["PYTHONPATH"].split(os.pathsep)[0]
    monkeypatch.syspath_prepend(folder)
    registry.cache_clear()
    yield
    registry.cache_clear()


@pytest.fixture
def with_plugins(tmp_path):
    """The environment of a process in which these entry points are installed."""

    def install(**entries):
        info = tmp_path / "site" / "outsider-1.dist-info"
        info.mkdir(parents=True, exist_ok=True)
        (info / "METADATA").write_text("Name: outsider\nVersion: 1\n")
        (info / "entry_points.txt").write_text("[turnloom]\n" + "".join(f"{k} = {v}\n" for k, v in entries.items()))
        path = os.pathsep.join([str(info.parent), str(Path(__file__).parent / "support")])
        return {**os.environ, "PYTHONPATH": path}

    return install
