"""Installing a game's source for one test, in this process."""

import sys
from importlib.metadata import EntryPoint
from string import Template

import turnloom
from paths import ROOT
from turnloom.registry import Registry

BY_HAND = (ROOT / "tests/support/by_hand.py").read_text()
BY_NUMBERS = (ROOT / "tests/support/released/tricks.py").read_text()
STARTER = Template((ROOT / "sim/turnloom_sim/commands/starters/game/NAME.py.txt").read_text()).substitute(
    name="tricks", Name="Tricks"
)


def install(source, edits, folder, monkeypatch):
    """The game `tricks`, with each of these replacements made in its source."""
    for old, new in edits:
        assert old in source, old
        source = source.replace(old, new)
    (folder / "tricks.py").write_text(source)
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setitem(sys.modules, "tricks", None)  # so that it is forgotten afterwards
    del sys.modules["tricks"]
    installed = Registry([EntryPoint("tricks", "tricks", "turnloom")])
    for module in ("registry", "features", "agents", "kit.contracts", "kit.contracts.offers"):
        monkeypatch.setattr(f"turnloom.{module}.registry", lambda: installed)
    monkeypatch.setattr("turnloom_sim.rl.tasks.registry", lambda: installed)
    monkeypatch.setattr("turnloom.replays._load", lambda name, options, compiled: turnloom.load(name))
    return turnloom.load("tricks")
