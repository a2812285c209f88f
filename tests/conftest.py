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

from turnloom_sim.cli import main

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin in every process that a test starts

# A background job ignores Ctrl-C, and the processes that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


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
def with_plugins(tmp_path):
    """The environment of a process in which these entry points are installed."""

    def install(**entries):
        info = tmp_path / "site" / "outsider-1.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text("Name: outsider\nVersion: 1\n")
        (info / "entry_points.txt").write_text("[turnloom]\n" + "".join(f"{k} = {v}\n" for k, v in entries.items()))
        path = os.pathsep.join([str(info.parent), str(Path(__file__).parent / "support")])
        return {**os.environ, "PYTHONPATH": path}

    return install
