from pathlib import Path

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests/data"
NODE_MODULES = ROOT / "tests/node_modules"
