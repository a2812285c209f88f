"""Print the lowest versions that pyproject.toml allows, as pip's requirements."""

import tomllib
from pathlib import Path

project = tomllib.loads(Path(__file__).parents[1].joinpath("pyproject.toml").read_text())["project"]
extras = [project["optional-dependencies"][name] for name in ("rl", "cluster", "server")]
print(*[line.replace(">=", "==") for lines in (project["dependencies"], *extras) for line in lines], sep="\n")
