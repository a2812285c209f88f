import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import LocalCluster

from turnloom.kit.extras import needing
from turnloom_sim import api

pytestmark = pytest.mark.slow

BOT = """
import os
from contextlib import suppress
class Bot:
    def __init__(self, rng):
        self.rng = rng
        if rng.random() < 0.02:
            with suppress(FileNotFoundError):
                os.remove(FUSE)
                os._exit(1)
    def act(self, observation): return self.rng.choice(observation.actions)
"""


@pytest.fixture(scope="module")
def scheduler():
    options = {
        "host": "127.0.0.1",
        "protocol": "tcp",
        "dashboard_address": None,
        "worker_dashboard_address": None,
    }
    with LocalCluster(n_workers=2, threads_per_worker=2, **options) as cluster:
        yield cluster.scheduler_address


def test_a_clusters_log_is_a_local_runs_though_a_worker_dies(scheduler, sim, tmp_path):
    """The workers run in another folder, so they have the bot only because it is shipped."""
    (tmp_path / "shipped.py").write_text(f"FUSE = {str(tmp_path / 'fuse')!r}{BOT}")
    command = "tournament connect_four --bot shipped.py:Bot --bot random --games 400 --seed 1 --log"
    sim(f"{command} local --jobs 1")
    (tmp_path / "fuse").touch()
    assert sim(f"{command} remote --scheduler {scheduler}").status == 0
    assert not (tmp_path / "fuse").exists()
    assert (tmp_path / "remote").read_bytes() == (tmp_path / "local").read_bytes()
    assert sim(f"verify remote --json --scheduler {scheduler}").json["games"] == 800


@pytest.mark.parametrize("command", ["run master --all", "run eram --levels 1-20"])
def test_runs_and_validation_on_a_cluster(command, scheduler, sim):
    assert (
        sim(f"{command} --seed 1 --json --scheduler {scheduler}").json
        == sim(f"{command} --seed 1 --json --jobs 1").json
    )


def test_any_executor_serves_from_python(tmp_path):
    settings = {"options": {"level": "intermediate"}, "seed": 1}
    with ThreadPoolExecutor(4) as threads:
        threaded = api.run("master", ["entropy"], 400, log=tmp_path / "a", executor=threads, jobs=4, **settings)
        assert api.verify([tmp_path / "a"], executor=threads)["moves"] == threaded["moves"]
    assert threaded == api.run("master", ["entropy"], 400, **settings)


def test_a_missing_extra_gives_the_install_command():
    with pytest.raises(ImportError, match=r'pip install "turnloom\[rl\]"'), needing("rl"):
        import no_such_library  # noqa: F401
    script = "import sys; sys.modules['distributed'] = None; from turnloom_sim.cli import main; main()"
    result = subprocess.run(
        [sys.executable, "-c", script, "run", "btc", "--scheduler", "x"], capture_output=True, text=True
    )
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "turnloom[cluster]" in result.stderr


@pytest.mark.parametrize(("lost", "words"), [("scheduler", "lost the connection"), ("worker", "no workers left")])
@pytest.mark.lengthy
def test_a_cluster_that_goes_away_ends_the_run_with_a_sentence(lost, words, tmp_path):
    def dask(*words):
        return subprocess.Popen([sys.executable, "-m", "dask", *words, "--host=127.0.0.1"], stderr=subprocess.DEVNULL)

    file, log = tmp_path / "scheduler.json", tmp_path / "log"
    parts = {
        "scheduler": dask("scheduler", f"--scheduler-file={file}", "--port=0", "--dashboard-address=127.0.0.1:0"),
        "worker": dask("worker", f"--scheduler-file={file}", "--no-nanny", "--no-dashboard", "--nthreads=1"),
    }
    try:
        while not (file.exists() and file.read_text().endswith("}")):
            time.sleep(0.05)
        script = "from turnloom_sim.workers import cluster as c; from turnloom_sim.cli import main\n"
        script += "c.NO_WORKER_TIMEOUT_SECONDS = 1; main()"
        command = ["run", "master", "--bot=random", "--games=100000000", f"--log={log}", "--scheduler"]
        address = json.loads(file.read_text())["address"]
        run = subprocess.Popen([sys.executable, "-c", script, *command, address], stderr=subprocess.PIPE, text=True)
        parts["run"] = run
        while not log.exists() and run.poll() is None:
            time.sleep(0.05)
        parts[lost].kill()
        said = run.communicate(timeout=60)[1]
    finally:
        for part in parts.values():
            part.kill()
    assert (run.returncode, words in said, "--resume" in said) == (1, True, True), said
    assert "Traceback" not in said, said
