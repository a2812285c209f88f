"""Writing the site: the page, Pyodide, an archive of the Python that the game needs, and their licences."""

import io
import zipfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from turnloom import UsageError, checksum, jsons
from turnloom.front.drawing import asset
from turnloom_sim.bundles.licences import licences
from turnloom_sim.bundles.packing import MARK, Contents
from turnloom_sim.bundles.trial import try_out
from turnloom_sim.files import naming, replace_file
from turnloom_sim.frontends.web import site

_PYODIDE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")


def write_bundle(game: str, folder: Path, pyodide: Path, pack: Path | None, id: str) -> tuple[int, list[str]]:
    """Write the site, and return its size in bytes and the names of the author's files and folders in it.

    `pack` is a lock. Bundles share their saves if they have the same game, pack name and `id`.
    Raises UsageError, and writes nothing, if the packed game does not start.
    """
    if missing := [name for name in _PYODIDE if not (pyodide / name).is_file()]:
        raise UsageError(f"{pyodide} has no {missing[0]}: run npm install pyodide, and give node_modules/pyodide")
    if folder.exists() and any(folder.iterdir()) and not (folder / MARK).exists():
        raise UsageError(f"{folder} holds other files: name a new folder, an empty one, or an earlier bundle")
    contents = Contents(game)
    archive = _archive(game, contents, pack)
    try_out(game, archive)
    # Many hosts have no media type for .mjs, and a browser runs no module without one.
    files = {f"pyodide/{name.replace('.mjs', '.js')}": (pyodide / name).read_bytes() for name in _PYODIDE}
    # This is a stored format: under any other name, players would not find their saves.
    saves = "/turnloom/" + ":".join(quote(each, "", errors="replace") for each in (game, _name_of(pack) or "", id))
    files["bundle.js"] = _script("bundle.js", saves=saves)
    files |= {name: asset(__package__, name).encode() for name in ("worker.js", "saves.js")}
    files["page.js"] = asset(str(site.__package__), "page.js").encode()
    files["index.html"] = site.game_page(game, ["bundle.js", "page.js"]).encode()
    files["game.zip"] = archive
    files["LICENSES.txt"] = licences(contents.distributions.values()).encode("utf-8-sig")  # hosts name no charset
    # A browser installs a service worker anew only if its text has changed.
    files["offline.js"] = _script("offline.js", version=checksum(b"".join(files.values())), files=list(files))
    with naming(folder):
        for name, data in {MARK: b"sim bundle wrote this folder, and may write it again.\n", **files}.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            replace_file(folder / name, data)
        for name in _PYODIDE:
            if f"pyodide/{name}" not in files:  # release 0.2.0 wrote it under its own name
                (folder / "pyodide" / name).unlink(missing_ok=True)
    return sum(map(len, files.values())), sorted({"".join(name.partition("/")[:2]) for name in contents.own})


def _script(name: str, **known: object) -> bytes:
    return b"const BUNDLE = %b;\n%b" % (jsons.dumps(known), asset(__package__, name).encode())


def _name_of(pack: Path | None) -> str | None:
    """Return the name in a lock's first line, or else the file's name: a game may have a format of its own."""
    if not pack:
        return None
    with suppress(ValueError, LookupError, TypeError):
        return str(jsons.loads(pack.read_bytes().splitlines()[0])["name"])
    return pack.stem


def _archive(game: str, contents: Contents, pack: Path | None) -> bytes:
    """Make a zip file with no dates in it, so that the same code gives the same bytes."""
    files = {name: path.read_bytes() for name, path in contents.files.items()}
    points = "".join(f"{each.name} = {each.value}\n" for each in contents.entries)
    for name, each in contents.distributions.items():  # a package may look up its own version as it loads
        files[f"{name.replace('-', '_')}.dist-info/METADATA"] = f"Name: {name}\nVersion: {each.version}\n".encode()
    files["turnloom.dist-info/entry_points.txt"] = f"[turnloom]\n{points}".encode()
    files["bundle.json"] = jsons.dumps({"game": game, "pack": _name_of(pack)})
    if pack:
        files["pack.lock"] = pack.read_bytes()
    with zipfile.ZipFile(written := io.BytesIO(), "w") as archive:
        for name, data in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return written.getvalue()
