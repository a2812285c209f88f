"""Chooses the light install's files. In a checkout they lie outside this folder, and in an sdist inside it."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LEFT_OUT = {"__pycache__", "commands", "design", "server"}
"""Folders that need the simulator."""
FROM_THE_SIMULATOR = ("__init__.py", "features.py", "intervals.py", "rl/__init__.py")
"""The plugins import the first three as they load. The last only says how to get the environments."""


class LightFiles(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        here = Path(self.root)
        root = here if (here / "PKG-INFO").exists() else here.parent
        files = [root / "sim/turnloom_sim" / name for name in FROM_THE_SIMULATOR]
        for path in filter(Path.is_file, [*files, *root.glob("core/**/*"), *root.glob("plugins/**/*")]):
            parts = path.relative_to(root).parts
            if not LEFT_OUT.intersection(parts):
                # An sdist keeps the checkout's folders, so that a wheel is built from it in the same way.
                build_data["force_include"][str(path)] = "/".join(parts if self.target_name == "sdist" else parts[1:])
