"""Helpers get no machine code of their own, and a cached kernel loads only as much of Numba as it needs."""

import os
import subprocess
import sys

import pytest

SOURCE = """
import math
import numpy as np
from turnloom.portable import runner

def helper(number):
    print("in a helper", number, np.arange(2))
    return len({number, 2 * number}) + (hash(str(number)) == hash("3")) + math.gamma(number)

def kernel(number):
    return kernel(number - 1) if number > 3 else helper(number)

print(runner(kernel, True)(5))
"""


@pytest.mark.slow
def test_printing_and_numbas_own_libraries_and_recursion_work_when_compiled_and_when_cached(tmp_path):
    (tmp_path / "mine.py").write_text(SOURCE)
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    for is_first in (True, False):
        done = subprocess.run([sys.executable, tmp_path / "mine.py"], env=env, capture_output=True, text=True)
        assert done.stdout.endswith("in a helper 3 [0 1]\n5.0\n"), done.stderr
        assert ("compiling" in done.stdout + done.stderr) == is_first
