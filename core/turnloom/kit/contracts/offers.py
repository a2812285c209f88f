"""Finding the mistakes in what plugins offer for a game: a misspelt feature, or a path that does not load."""

from importlib import import_module

from turnloom.agents import agent_factory
from turnloom.errors import UsageError, unknown
from turnloom.features import KNOWN_FEATURES
from turnloom.registry import registry

# Importing these makes their keys known. The simulator's are named here so that pytest gives the same answer as `sim`.
_HOMES = ("turnloom.engine.features", "turnloom.front.scenes", "turnloom.kit.features", "turnloom_sim.features")


def faults_of_offers(game: str) -> list[str]:
    """A sentence for each. It imports all the game's bots and features."""
    for home in _HOMES:
        import_module(home)
    faults = []
    for name in registry().features(game):
        try:
            if name not in KNOWN_FEATURES:
                raise UsageError(unknown("feature", name, sorted(KNOWN_FEATURES)))
            KNOWN_FEATURES[name].find(game)
        except UsageError as error:
            faults.append(str(error))
    for name in registry().bots(game):
        try:
            agent_factory(game, name)
        except UsageError as error:
            faults.append(str(error))
    return faults
