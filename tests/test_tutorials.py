"""The two tutorials, followed to the letter with Turnloom installed from its wheel."""

import os
import re
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """A new environment, which borrows this one's libraries but not its editable installs."""
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    for library in Path(sysconfig.get_path("purelib")).iterdir():
        ours = "turnloom" in library.name or library.suffix == ".pth"
        if (
            not ours
            and not library.name.startswith(("pip", "setuptools"))
            and not Path(paths["purelib"], library.name).exists()
        ):
            Path(paths["purelib"], library.name).symlink_to(library)
    subprocess.run([Path(paths["scripts"], "pip"), "install", "--quiet", "--no-deps", ROOT], check=True)
    return Path(paths["scripts"])


@pytest.mark.parametrize("page", ["write-a-bot.md", "add-a-game.md"])
def test_tutorial(page, programs, tmp_path):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    for language, name, block in re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        if name:
            (tmp_path / name).write_text(block)
        elif language == "python":
            subprocess.run([programs / "python", "-c", block], check=True)
        for example in block.split("$ ")[1:] if language == "console" else ():
            line, *expected = example.splitlines()
            program, *arguments = shlex.split(line)
            command = [programs / "sim"] if program == "sim" else [programs / "python", "-m", program]
            wide = os.environ | {"COLUMNS": "200"}
            result = subprocess.run([*command, *arguments], cwd=tmp_path, env=wide, capture_output=True, text=True)
            assert result.returncode == 0, result
            assert all(each in result.stdout for each in expected), result.stdout
    where = subprocess.check_output([programs / "python", "-c", "import turnloom; print(turnloom.__file__)"], text=True)
    assert str(programs.parent) in where
