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


def give_it_a_face(programs, folder):
    (face,) = re.findall(r"^```python face.py\n(.*?)^```", (ROOT / "docs/front-ends.md").read_text(), re.M | re.S)
    features = '{"controls": "face:Controls", "render": "face", "terminal": "face"} if game == "tricks" else None'
    with (folder / "tricks/tricks.py").open("a") as game:
        game.write(f"\n@turnloom.hookimpl\ndef turnloom_features(game):\n    return {features}\n")

    def sim(command, typed=""):
        return subprocess.run(
            [programs / "sim", *command.split()], cwd=folder, input=typed, capture_output=True, text=True
        )

    (folder / "tricks/face.py").write_text(face.replace("def html(view, controls, secrets)", "def html(view)"))
    assert "FAILS front ends: TypeError" in sim("check tricks").stdout
    (folder / "tricks/face.py").write_text(face)
    assert sim("check tricks").returncode == sim("replay games.jsonl --html games.html").returncode == 0
    cards = [rank + suit for rank in "23456789tjqka" for suit in "cdhs"]
    assert "Score:" in sim("play tricks --bot random", "\n".join(cards * 5)).stdout


@pytest.mark.parametrize("page", ["write-a-bot.md", "add-a-game.md"])
@pytest.mark.slow
def test_tutorial(page, programs, tmp_path):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    for language, name, block in re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        if name:
            (tmp_path / name).write_text(block)
        elif language == "python":
            subprocess.run([programs / "python", "-c", block], check=True)
        for example in block.split("$ ")[1:] if language == "console" else ():
            line, *expected = example.splitlines()
            program, *arguments = shlex.split(line, comments=True)
            command = [programs / "sim"] if program == "sim" else [programs / "python", "-m", program]
            wide = os.environ | {"COLUMNS": "200"}
            result = subprocess.run([*command, *arguments], cwd=tmp_path, env=wide, capture_output=True, text=True)
            assert result.returncode == ("# exit 1" in line), result
            assert all(each in result.stdout for each in expected), result.stdout
    if page == "add-a-game.md":
        give_it_a_face(programs, tmp_path)
    where = subprocess.check_output([programs / "python", "-c", "import turnloom; print(turnloom.__file__)"], text=True)
    assert str(programs.parent) in where
