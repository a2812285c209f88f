"""Optional dependencies, and the command that installs one into the environment that is running."""

import json
import os
import re
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import Distribution, distributions
from importlib.util import find_spec
from pathlib import Path
from subprocess import list2cmdline

from turnloom.errors import MissingLibrary


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Turn a failed import within into a MissingLibrary that says how to install this extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingLibrary(f"this needs {error.name}: {_advice(extra)}") from None


def _advice(extra: str) -> str:
    installed = next(iter(distributions(name="turnloom")), None)
    install = _install_command(installed)
    if installed and extra in installed.metadata.get_all("Provides-Extra", []):
        # `uvx` and `uv run --with` make an environment in uv's cache for each set of requirements.
        if re.search(r"\barchive-v\d+\b", str(installed.locate_file(""))) and (source := _source_of(installed)):
            return f'run it again with uv\'s option --with "turnloom[{extra}] @ {source}"'
        return f'run {install} "turnloom[{extra}]"'  # Turnloom is installed, so this adds only the extra's libraries
    # The light install has no extras, and lacks the code that uses them, so the full one must replace it.
    if installed and (checkout := _checkout_of(installed)):
        return f'run {install} "{checkout}[{extra}]"'
    return f'in a checkout of Turnloom, run {install} ".[{extra}]"'


def _install_command(installed: Distribution | None) -> str:
    """Name this environment in the command, as a bare `pip` is another environment's under uv and pipx."""
    if Path(sys.prefix, "pipx_metadata.json").exists():
        return f"pipx runpip {Path(sys.prefix).name} install"
    python = list2cmdline([sys.executable]) if os.name == "nt" else shlex.quote(sys.executable)
    if installed and (installed.read_text("INSTALLER") or "").strip() == "uv":
        return f"uv pip install --python {python}"
    return f"{python} -m pip install" if find_spec("pip") else f"pip --python {python} install"


def _source_of(installed: Distribution) -> str:
    """Return the URL of the folder, archive or repository that was installed, or nothing if none was recorded."""
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    if repository := origin.get("vcs_info"):
        return f"{repository['vcs']}+{origin['url']}@{repository['commit_id']}"
    return str(origin.get("url", ""))


def _checkout_of(light: Distribution) -> Path | None:
    """Return the checkout whose folder `light` was installed, if it is still there."""
    from urllib.request import url2pathname  # it is slow to import

    source = _source_of(light)
    folder = Path(url2pathname(source.removeprefix("file://")))
    return folder.parent if source.startswith("file:") and (folder.parent / "core/turnloom").is_dir() else None
