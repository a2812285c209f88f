"""Writing the site: the page, Pyodide, and an archive of the Python that the game needs."""

import io
import re
import zipfile
from collections.abc import Iterator
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

from turnloom import UsageError, checksum, jsons
from turnloom.front.drawing import asset
from turnloom.registry import registry
from turnloom_sim.files import replace_file
from turnloom_sim.frontends.web import site

_PYODIDE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
_LIBRARIES = (
    "attr",
    "attrs",
    "cattrs",
    "jinja2",
    "markupsafe",
    "platformdirs",
    "pluggy",
    "structlog",
    "typing_extensions",
)
"""The light install's. Each is pure Python, or does without its compiled part."""
_LEFT_OUT = re.compile(r"\.(pyc|so|pyd|dylib|c|pyi|nbi|nbc)$|(^|/)(\.|__pycache__/)")
_MARK = "turnloom-bundle.txt"


def write_bundle(game: str, folder: Path, pyodide: Path, pack: Path | None) -> int:
    """Returns its size in bytes. `pack` is a lock."""
    if missing := [name for name in _PYODIDE if not (pyodide / name).is_file()]:
        raise UsageError(f"{pyodide} has no {missing[0]}: run npm install pyodide, and give node_modules/pyodide")
    if folder.exists() and any(folder.iterdir()) and not (folder / _MARK).exists():
        raise UsageError(f"{folder} holds other files: name a new folder, an empty one, or an earlier bundle")
    files = {f"pyodide/{name}": (pyodide / name).read_bytes() for name in _PYODIDE}
    files |= {name: asset(__package__, name).encode() for name in ("bundle.js", "worker.js")}
    files["page.js"] = asset(str(site.__package__), "page.js").encode()
    files["index.html"] = site.game_page(game, ["bundle.js", "page.js"]).encode()
    files["game.zip"] = _archive(game, pack)
    # A browser installs a service worker anew only if its text has changed.
    listing = jsons.dumps({"version": checksum(b"".join(files.values())), "files": list(files)})
    files["offline.js"] = b"const BUNDLE = %b;\n%b" % (listing, asset(__package__, "offline.js").encode())
    for name, data in {_MARK: b"sim bundle wrote this folder, and may write it again.\n", **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        replace_file(folder / name, data)
    return sum(map(len, files.values()))


def _archive(game: str, pack: Path | None) -> bytes:
    """With no dates in it, so that the same code gives the same bytes."""
    own = registry().game(game).__module__.partition(".")[0]
    entries = [each for each in entry_points(group="turnloom") if each.module.partition(".")[0] == own]
    built_in = {
        each.module.partition(".")[0] for each in entry_points(group="turnloom") if registry().is_built_in(each.module)
    }
    packages = sorted({"turnloom", "turnloom_sim", own, *built_in, *_LIBRARIES})
    files = {name: data for package in packages for name, data in _files_of(package)}
    points = "".join(f"{each.name} = {each.value}\n" for each in entries)
    files["turnloom-0.dist-info/METADATA"] = b"Name: turnloom\nVersion: 0\n"
    files["turnloom-0.dist-info/entry_points.txt"] = f"[turnloom]\n{points}".encode()
    files["bundle.json"] = jsons.dumps({"game": game})
    if pack:
        files["pack.lock"] = pack.read_bytes()
    with zipfile.ZipFile(written := io.BytesIO(), "w") as archive:
        for name, data in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return written.getvalue()


def _files_of(package: str) -> Iterator[tuple[str, bytes]]:
    spec = find_spec(package)
    assert spec
    for folder in map(Path, spec.submodule_search_locations or ()):
        for path in folder.rglob("*"):
            if path.is_file() and not _LEFT_OUT.search(name := path.relative_to(folder).as_posix()):
                yield f"{package}/{name}", path.read_bytes()
    if spec.origin and not spec.submodule_search_locations:
        yield f"{package}.py", Path(spec.origin).read_bytes()
