import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import turnloom
from turnloom_sim import api


def test_each_function_returns_what_its_command_prints(sim):
    Path("l.json").write_text("[[0,0,0],[2,0,0],[4,0,0],[6,0,0]]")
    Path("p.toml").write_text('[[levels]]\nlayout = "l.json"\ntarget = 1')
    for command, result in {
        "run eram --levels 1-3 --playouts 9": api.validate("eram", levels="1-3", playouts=9, seed=1),
        "run eram --pack p.toml": api.validate("eram", pack="p.toml", seed=1),
        "run eram --layout l.json --bot greedy": api.run("eram", ["greedy"], layout="l.json", seed=1),
        "run master --all": api.run("master", every_deal=True, seed=1, log="a"),
        "compare master best random": api.compare("master", "best", "random", seed=1),
    }.items():
        assert sim(f"{command} --seed 1 --jobs 1 --json").json == result
    assert sim("verify a --json").json == api.verify("a")


@pytest.mark.parametrize(
    "command", ["run eram --levels 1-9 --playouts 5", "run eram --bot best -o deal=seed --games 9"]
)
def test_every_engine_gives_the_same_results(command, sim):
    results = [
        sim(f"{command} --seed 1 --jobs 1 --json --engine {each} --log {each}") for each in ("python", "compiled")
    ]
    assert (results[0].json, Path("python").read_text()) == (results[1].json, Path("compiled").read_text())
    assert sim("verify python --engine compiled --json").json == sim("verify python --engine python --json").json


@pytest.mark.slow
def test_the_python_engine_never_loads_numba(tmp_path):
    script = """
import sys
from turnloom_sim import api
api.run("eram", ["greedy"], 400, options={"deal": "seed"}, log="a", engine="python")
api.verify(["a"] * 9, engine="python"), api.validate("eram", levels=1, engine="python")
print("numba" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path) == b"False\n"


@pytest.mark.slow
def test_runs_in_threads_leave_each_other_and_the_process_alone():
    script = """
import json, sys
from concurrent.futures import ThreadPoolExecutor
from turnloom_sim import api
sys.setswitchinterval(1e-5)
stdout = sys.stdout
runs = [("eram", "greedy", 60, True)] * 2 + [("master", "knuth", 400, False), ("master", "best", 400, False)]
def run(each):
    game, bot, games, isolate = each
    return api.run(game, [bot], games, isolate=isolate, seed=1)
with ThreadPoolExecutor(4) as threads:
    together = list(threads.map(run, runs))
assert sys.stdout is stdout and together == list(map(run, runs))
print([each["failed"] for each in together])
"""
    assert subprocess.check_output([sys.executable, "-c", script]) == b"[0, 0, 0, 0]\n"


def test_numpy_integers_serve_as_whole_numbers():
    def results(whole):
        settings = {"seed": whole(3), "jobs": whole(1), "options": {"undos": whole(1)}}
        played = api.run("eram", ["greedy"], whole(2), levels=whole(7), **settings)
        return json.dumps([played, api.validate("eram", playouts=whole(2), levels=whole(7), **settings)])

    assert results(np.int64) == results(int)


@pytest.mark.parametrize(
    "command", ["eram --bot greedy --levels 1-1000000000", "eram --bot greedy --levels 1-2 --games 1000000000"]
)
def test_a_far_game_is_reached_without_stepping_through_the_others(command, sim):
    sim(f"run {command} --seed 1 --only 999999999 --log a")
    record = turnloom.verify(Path("a").read_text())
    assert (record.run.index, record.options["level"]) == (999_999_999, 1 if "--games" in command else 10**9)


def test_a_far_secret_is_reached_likewise(sim):
    sim("run master -o level=extreme --all --bot random --only 9727199 --log a")
    assert turnloom.verify(Path("a").read_text()).setup == {"secret": "AAA9998"}
    assert "no game 9727200" in sim("run master -o level=extreme --all --only 9727200").refusal


def test_more_jobs_than_windows_allows_a_process_pool(sim):
    assert sim("run master --bot random --games 2 --jobs 100 --json").json["games"] == 2
