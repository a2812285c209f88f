"""What `sim bundle` packs of an author's own game, and what it refuses to pack."""

import os
import re
import subprocess
import sys
import zipfile
from importlib.metadata import distribution

import pytest

from bundles import served
from pages import Page
from paths import NODE_MODULES, ROOT

PYODIDE = NODE_MODULES / "pyodide"
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not PYODIDE.exists(), reason="the bundle is untested: run make test-all"),
]

(FACE,) = re.findall(r"^```python face.py\n(.*?)^```", (ROOT / "docs/front-ends.md").read_text(), re.M | re.S)
HOOK = """
@turnloom.hookimpl
def turnloom_features(game):
    return {"controls": "face:Controls", "render": "face", "terminal": "face"} if game == "tricks" else None
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def install(folder, name, files, metadata=""):
    """Lay out a distribution as pip does."""
    info = f"{name}-1.dist-info"
    files = {each.replace("INFO", info): text for each, text in files.items()}
    files[f"{info}/METADATA"] = f"Name: {name}\nVersion: 1\n{metadata}"
    write(folder, files | {f"{info}/RECORD": "".join(f"{each},,\n" for each in files)})


@pytest.fixture
def libraries(tmp_path):
    return tmp_path / "site-packages"


@pytest.fixture
def tricks(sim, tmp_path, libraries):
    """The manual's game and its face, as an editable install leaves them."""
    sim("new game tricks")
    folder = tmp_path / "tricks"
    write(folder, {"tricks.py": (folder / "tricks.py").read_text() + HOOK, "face.py": FACE})
    install(libraries, "tricks", {"INFO/entry_points.txt": "[turnloom]\ntricks = tricks\n"})
    return folder


@pytest.fixture
def bundle(tricks, libraries):
    def run(folder="site"):
        path = os.pathsep.join([str(tricks), str(libraries), *filter(None, [os.environ.get("PYTHONPATH")])])
        command = [sys.executable, "-P", "-m", "turnloom_sim", "bundle", "tricks", folder, "--pyodide", PYODIDE]
        return subprocess.run(command, env=os.environ | {"PYTHONPATH": path}, capture_output=True, text=True)

    return run


def packed(site):
    with zipfile.ZipFile(site / "game.zip") as archive:
        return set(archive.namelist())


def test_a_game_plays_with_its_face_helpers_data_and_libraries(tricks, libraries, bundle, browser, tmp_path):
    more = """
from pathlib import Path
from importlib.metadata import version
import learning
VERSION = version("tricks")
STYLE = (Path(__file__).parent / "face.css").read_text()
plain = html
def html(view, controls, secrets):
    from captions import caption
    return caption() + plain(view, controls, secrets)
"""
    files = {
        "face.py": FACE + more,
        "face.css": ".hand { gap: 17px; }",
        "learning.py": "def train():\n    import numpy",
        "captions.py": "import os, shout\ndef caption(n=1):\n"
        "    return shout.loud(open(f'{os.path.dirname(__file__)}/texts/{n}.txt').read())",
        "texts/1.txt": "your hand",
        "private.txt": "never published",
    }
    write(tricks, files)
    shout = {"shout/__init__.py": "from marks import END\nloud = lambda text: text.upper() + END"}
    install(libraries, "shout", shout, "Requires-Dist: Punctuation.Marks>=1\nRequires-Dist: pytest; extra == 'test'\n")
    install(libraries, "punctuation_marks", {"marks.py": "END = '!'", "INFO/licenses/LICENSE": "Use marks freely."})
    assert "captions.py, face.css, face.py, learning.py, texts/, tricks.py\n" in bundle().stdout
    assert not packed(tmp_path / "site") & {"private.txt", "test_tricks.py", "numpy/__init__.py", "pytest/__init__.py"}
    assert "Use marks freely." in (tmp_path / "site/LICENSES.txt").read_text()
    with served(tmp_path / "site") as url, browser.new_context() as context:
        web = Page(context.new_page(), url)
        web.press("start")
        web.shows("YOUR HAND!")
        assert web.page.eval_on_selector(".hand", "hand => getComputedStyle(hand).gap") == "17px"
        cards = web.page.locator(".hand .key")
        held = cards.count()
        web.tap(cards.first.get_attribute("data-tap"))
        assert (cards.count(), web.faults) == (held - 1, [])


def test_an_installed_game_takes_its_data_and_a_feature_from_another_plugin(tricks, libraries, bundle, tmp_path):
    game = (tricks / "tricks.py").read_text().removesuffix(HOOK)
    for name in ("tricks.py", "face.py"):
        (tricks / name).unlink()
    entries = "[turnloom]\ntricks = tricks\ntricks_bots = rivals\n"
    install(libraries, "tricks", {"tricks.py": game, "rivals.py": "", "deck.csv": "", "INFO/entry_points.txt": entries})
    skin = {"skin.py": f"import turnloom{HOOK}", "face.py": FACE, "INFO/entry_points.txt": "[turnloom]\nskin = skin\n"}
    install(libraries, "skin", skin)
    assert "deck.csv, face.py, rivals.py, skin.py, tricks.py\n" in bundle().stdout
    assert {"deck.csv", "face.py", "rivals.py", "skin.py"} < packed(tmp_path / "site")


def test_a_bundle_within_a_package_does_not_pack_itself(tricks, bundle):
    (tricks / "face.py").unlink()
    write(tricks, {"face/__init__.py": FACE, "face/art/card.svg": "<svg/>", "face/site/turnloom-bundle.txt": ""})
    assert bundle("tricks/face/site").returncode == 0
    face = {name for name in packed(tricks / "face/site") if name.startswith("face/")}
    assert face == {"face/__init__.py", "face/art/card.svg"}


def test_a_face_needs_no_help_and_no_style(tricks, bundle, tmp_path):
    write(tricks, {"face.py": FACE + "del HELP, STYLE"})
    assert bundle().returncode == 0
    assert "<p>The higher card takes the trick.</p>" in (tmp_path / "site/index.html").read_text()


@pytest.mark.parametrize(
    ("fault", "told"),
    [
        ("import numpy", "No module named 'numpy'. A bundle holds no compiled library"),
        ("open(__file__[:-2] + 'css').close()", "game.zip/face.css"),
        ("def html(view, controls, secrets):\n    return 1 / 0", "ZeroDivisionError"),
    ],
)
def test_a_game_that_would_not_start_is_refused_and_nothing_is_written(tricks, bundle, tmp_path, fault, told):
    write(tricks, {"face.py": FACE + fault, "face.css": ""})
    result = bundle()
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert told in result.stderr
    assert not (tmp_path / "site").exists()


def test_all_that_is_redistributed_has_its_licence(sim, tmp_path):
    sim(f"bundle btc site --pyodide {PYODIDE}")
    text = (tmp_path / "site/LICENSES.txt").read_text(encoding="utf-8")
    for words in ("Mozilla Public License Version 2.0", "PYTHON SOFTWARE FOUNDATION LICENSE", "Emscripten Authors"):
        assert words in text
    ours = {"turnloom", "turnloom_sim", "eram_tiles", "codebreaker_master", "codebreaker_duel", "break_the_code"}
    packages = {name.partition("/")[0].removesuffix(".py") for name in packed(tmp_path / "site")}
    libraries = set(filter(str.isidentifier, packages)) - ours - {"attr"}
    assert "jinja2" in libraries
    for library in libraries:
        texts = [file.read_text("utf-8") for file in distribution(library).files if file.name.startswith("LICENSE")]
        assert texts, library
        assert all(each in text for each in texts), library
