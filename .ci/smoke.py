"""A short tour of the installed product, which touches each library that it depends on."""

import subprocess
import sys
import tempfile
from pathlib import Path

from distributed import LocalCluster

from turnloom_sim import api
from turnloom_sim.rl import AECEnv, VectorEnv

SIM = [sys.executable, "-m", "turnloom_sim"]
DATA = Path(__file__).parents[1] / "tests/data"


def sim(command: str, *more: object, status: int = 0) -> None:
    done = subprocess.run([*SIM, *command.split(), *map(str, more)], cwd=folder, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (status, False), done


with tempfile.TemporaryDirectory() as folder:
    sim("--help")
    sim("verify", *DATA.glob("*-format-1.jsonl"))
    sim("verify", DATA / "rules.jsonl", status=1)
    sim("run eram --levels 1-20 --log levels.gz --jobs 1")
    sim("tournament duel --bot best --bot random --games 2 --isolate --html duel.html")
    sim("run master -o level=easiest", status=2)

    serve = [*SIM, "eram", "serve", "--port=0", f"--database=sqlite:///{folder}/server.db"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            sim("eram sync --profile profile.db --name Ada --server", server.stdout.readline().split()[3])
        finally:
            server.terminate()

with LocalCluster(n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None) as cluster:
    assert api.run("master", ["best"], 9, scheduler=cluster.scheduler_address)["games"] == 9
VectorEnv("eram", 2).reset(seed=1), AECEnv("duel").reset(seed=1)
