"""Fuzzes one parser with Atheris: python tests/fuzz/campaign.py TARGET [SECONDS]"""

import sys
import tempfile
from pathlib import Path

import atheris

sys.path.append(str(Path(__file__).parents[1] / "support"))
OURS = ["turnloom", "turnloom_sim", "eram_tiles", "codebreaker_master", "codebreaker_duel", "break_the_code"]

with atheris.instrument_imports(include=OURS):
    import fuzz_targets

name, seconds, *_ = *sys.argv[1:], 600
target = getattr(fuzz_targets, name)
corpus = Path(fuzz_targets.FOLDER.name, "corpus")
corpus.mkdir()
for number, seed in enumerate(fuzz_targets.SEEDS[target]):
    (corpus / str(number)).write_bytes(seed)
limits = [f"-max_total_time={seconds}", "-timeout=10", f"-artifact_prefix={tempfile.gettempdir()}/"]
atheris.Setup([sys.argv[0], str(corpus), *limits], target)
atheris.Fuzz()
