"""Proving that an archive holds a game that starts, in a Python that sees no installed package."""

import io
import subprocess
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from turnloom import UsageError
from turnloom.registry import registry

_TIMEOUT_SECONDS = 120
_PROGRAM = """
import sys
code, saves, game, *features = sys.argv[1:]
sys.path.insert(0, code)
from turnloom.registry import registry
from turnloom_sim.bundles.inside import App
App(code, saves).answer("null")
if lost := set(features) - set(registry().features(game)):
    sys.exit(f"it has lost its {min(lost)} feature: {'; '.join(registry().failures.values())}")
"""
_ADVICE = "A bundle holds no compiled library, and only the data files that are in a package or named in the code"


def try_out(game: str, archive: bytes) -> None:
    """Draw the game's first scene from the archive alone. Raises UsageError if that fails."""
    with TemporaryDirectory() as scratch, zipfile.ZipFile(io.BytesIO(archive)) as packed:
        code, saves = Path(scratch, "code"), Path(scratch, "saves")
        packed.extractall(code)
        saves.mkdir()
        python = [sys.executable, "-I", "-S", "-B", "-X", "utf8", "-c", _PROGRAM]
        command = [*python, str(code), str(saves), game, *registry().features(game)]
        try:
            run = subprocess.run(
                command, cwd=saves, stdin=subprocess.DEVNULL, capture_output=True, timeout=_TIMEOUT_SECONDS
            )
        except subprocess.TimeoutExpired:
            raise UsageError(f"once packed, {game} did not start in {_TIMEOUT_SECONDS} s") from None
    if run.returncode:
        lines = run.stderr.decode(errors="replace").strip().splitlines() or [f"exit status {run.returncode}"]
        cause = lines[-1].removeprefix("turnloom.errors.UsageError: ").replace(str(code), "game.zip")
        advice = f". {_ADVICE}" * ("NotFound" in cause)
        raise UsageError(f"once packed, {game} does not start: {cause}{advice}")
