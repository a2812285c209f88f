import hashlib
import os
import subprocess
import sys

import pytest

WAYS = [
    ({"PYTHONHASHSEED": "1"}, 1),
    ({"PYTHONHASHSEED": "2"}, 2),
    ({"PYTHONHASHSEED": "3", "NUMBA_DISABLE_JIT": "1"}, 1),
]


@pytest.mark.parametrize(
    ("run", "digest"),
    [
        ("eram --levels 1-40,9999,123456789 --playouts 0", "eda0a03615992cea"),
        ("eram --levels 1-12 --bot random -o deal=seed -o undos=3 -o shuffles=3", "7ce86dac21e1b241"),
        ("duel --bot consistent --bot random --games 2 -o max_rounds=3", "8c149520f465a392"),
        ("btc --bot entropy --bot casual --games 2", "2d1411b0ca3eedad"),
    ],
)
def test_a_seed_gives_these_bytes_on_any_python_compiled_or_not(run, digest, tmp_path):
    for environment, jobs in WAYS:
        command = [sys.executable, "-m", "turnloom_sim", "run", *run.split(), "--seed=11", f"--jobs={jobs}"]
        subprocess.run([*command, "--force", "--log=log"], cwd=tmp_path, env=os.environ | environment, check=True)
        assert hashlib.sha256((tmp_path / "log").read_bytes()).hexdigest()[:16] == digest
