"""From one small class of rules, a whole game: for playing plainly, and for compiled playouts, search and batches.

Playing imports neither NumPy nor Numba. docs/add-a-game.md is the tutorial, and docs/engine.md the reference.
"""

from turnloom.engine.bulk import final_values, follow
from turnloom.engine.fields import hidden, private, public
from turnloom.engine.games import Game, Move
from turnloom.engine.imagining import candidates, playouts
from turnloom.engine.policies import Policy, policy
from turnloom.engine.positions import END, Position, cached
from turnloom.engine.running import runner
from turnloom.engine.sequences import LazySequence
from turnloom.engine.states import Deal, Entry, Observation, State
from turnloom.engine.views import View

__all__ = [
    "END", "Deal", "Entry", "Game", "LazySequence", "Move", "Observation", "Policy", "Position", "State", "View",
    "cached", "candidates", "final_values", "follow", "hidden", "playouts", "policy", "private", "public", "runner",
]  # fmt: skip
