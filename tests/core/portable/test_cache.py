import os
import subprocess
import sys

import pytest

KERNEL = """
from turnloom.portable import portable, runner, zeros
from game.rule import STEP

@portable
def advance(value):
    return value + STEP + zeros(1)[0]
"""


def advance(folder, cache):
    script = "from game.kernel import *; print(runner(advance, True)(1))"
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(cache), "PYTHONDONTWRITEBYTECODE": "1"}
    return subprocess.run([sys.executable, "-c", script], cwd=folder, env=environment, capture_output=True, text=True)


def write_game(tmp_path):
    (tmp_path / "game").mkdir()
    for name, text in {"__init__": "", "kernel": KERNEL, "rule": "STEP = 1"}.items():
        (tmp_path / "game" / f"{name}.py").write_text(text)


@pytest.mark.slow
def test_the_cache_is_announced_reused_never_stale_and_optional(tmp_path):
    write_game(tmp_path)
    first, second = advance(tmp_path, tmp_path / "cache"), advance(tmp_path, tmp_path / "cache")
    assert (first.stdout, second.stdout, second.stderr) == ("2\n", "2\n", "")
    assert "compiling" in first.stderr

    (tmp_path / "game" / "rule.py").write_text("STEP = 5")
    assert advance(tmp_path, tmp_path / "cache").stdout == "6\n"

    unwritable = advance(tmp_path, tmp_path / "game" / "rule.py")
    assert unwritable.stdout == "6\n"
    assert "cannot be cached" in unwritable.stderr
    assert not list(tmp_path.glob("game/**/*.nbc"))


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-99], lambda data: data.replace(b"ELF", b"\0\0\0")]
)
@pytest.mark.slow
@pytest.mark.lengthy
def test_a_damaged_cache_is_rebuilt(damage, tmp_path):
    write_game(tmp_path)
    advance(tmp_path, tmp_path / "cache")
    (file,) = tmp_path.glob("cache/*/*")
    file.write_bytes(damage(file.read_bytes()))
    again, warm = advance(tmp_path, tmp_path / "cache"), advance(tmp_path, tmp_path / "cache")
    assert (again.stdout, "compiling" in again.stderr, warm.stdout, warm.stderr) == ("2\n", True, "2\n", "")
