"""The feature through which a game steers general search."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from turnloom.features import Feature
from turnloom.protocols import Action

CANDIDATES = Feature[Callable[[Any, Random], Sequence[Action]]]("candidates", "candidate moves")
"""From an observation to the few moves that a search should consider. On the engine, `Position.candidates` does."""
