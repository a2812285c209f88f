"""Chooses the light install's files, which lie outside this folder."""

from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LEFT_OUT = {"__pycache__", "commands", "design", "server"}
"""Folders that need the simulator."""
FROM_THE_SIMULATOR = ("__init__.py", "features.py", "intervals.py")
"""The plugins import these as they load."""


class LightFiles(BuildHookInterface):
    def initialize(self, version: str, build_data: dict) -> None:
        root, chosen = Path(self.root).parent, build_data["force_include"]
        for folder in (root / "core", root / "plugins"):
            for path in filter(Path.is_file, folder.rglob("*")):
                if not LEFT_OUT.intersection((name := path.relative_to(folder)).parts):
                    chosen[str(path)] = name.as_posix()
        for name in FROM_THE_SIMULATOR:
            chosen[str(root / "sim/turnloom_sim" / name)] = f"turnloom_sim/{name}"
