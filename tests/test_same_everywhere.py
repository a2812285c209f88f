import hashlib
import os
import subprocess
import sys

import pytest

from turnloom_sim.runner.referee import Referee

WAYS = [
    ({"PYTHONHASHSEED": "1"}, "--jobs=1 --engine=compiled"),
    ({"PYTHONHASHSEED": "2"}, "--jobs=2 --engine=python"),
    ({"PYTHONHASHSEED": "3", "NUMBA_DISABLE_JIT": "1"}, "--jobs=1"),
]
RUNS = [
    ("eram --levels 1-40,9999,123456789 --playouts 0", "eda0a03615992cea"),
    ("eram --levels 1-12 --bot random -o deal=seed -o undos=3 -o shuffles=3", "7ce86dac21e1b241"),
    ("duel --bot consistent --bot random --games 2 -o max_rounds=3", "8c149520f465a392"),
    ("btc --bot entropy --bot casual --games 2", "2d1411b0ca3eedad"),
]
RUNS_IN_BULK = [
    ("eram --levels 1-12 --bot greedy -o deal=seed", "43245db45243863b"),
    ("master --bot knuth --games 12", "988389bbcdaa906b"),
    ("duel --bot random --games 4 -o max_rounds=3", "40f7b71c376b7399"),
    ("btc --bot random --games 4", "ae51c58431d6a602"),
]
"""Where these are compiled, no game returns to Python between its moves."""


def digest_of(log):
    return hashlib.sha256(log.read_bytes()).hexdigest()[:16]


@pytest.mark.slow
@pytest.mark.parametrize(("run", "digest"), RUNS + RUNS_IN_BULK)
def test_a_seed_gives_these_bytes_on_any_python_compiled_or_not(run, digest, tmp_path):
    for environment, way in WAYS:
        command = [sys.executable, "-m", "turnloom_sim", "run", *run.split(), "--seed=11", *way.split()]
        subprocess.run([*command, "--force", "--log=log"], cwd=tmp_path, env=os.environ | environment, check=True)
        assert digest_of(tmp_path / "log") == digest


@pytest.mark.parametrize(("run", "digest"), RUNS_IN_BULK)
def test_the_compiled_loop_alone_gives_those_bytes(run, digest, sim, tmp_path, monkeypatch):
    monkeypatch.setattr(Referee, "_play", lambda *_: pytest.fail("a game was played move by move"))
    assert sim(f"run {run} --seed=11 --jobs=1 --engine=compiled --log=log").status == 0
    assert digest_of(tmp_path / "log") == digest
