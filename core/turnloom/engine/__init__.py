"""From one small class of rules, a whole game: for playing plainly, and for compiled playouts, search and batches.

Playing imports neither NumPy nor Numba. docs/add-a-game.md is the tutorial, and docs/engine.md the reference.
"""

from turnloom.engine.actions import Move
from turnloom.engine.arrays import BitBoard
from turnloom.engine.bulk import final_values, follow
from turnloom.engine.cards import Cards
from turnloom.engine.cards.piles import UNSEEN, Pile
from turnloom.engine.chance import outcomes_of_deal, outcomes_of_move
from turnloom.engine.descriptors import cached
from turnloom.engine.events import event
from turnloom.engine.fields import ALL, NOBODY, OTHERS, OWNER, constant, hidden, pile, private, public
from turnloom.engine.games import Game
from turnloom.engine.grids import HexGrid, SquareGrid
from turnloom.engine.imagining import candidates, playouts
from turnloom.engine.moves import Seat, between, move, rule
from turnloom.engine.policies import Policy, policy
from turnloom.engine.positions import END, Position
from turnloom.engine.running import runner
from turnloom.engine.sequences import LazySequence
from turnloom.engine.states import Deal, Entry, Observation, State
from turnloom.engine.views import View

__all__ = [
    "ALL", "END", "NOBODY", "OTHERS", "OWNER", "UNSEEN", "BitBoard", "Cards", "Deal", "Entry", "Game", "HexGrid",
    "LazySequence", "Move", "Observation", "Pile", "Policy", "Position", "Seat", "SquareGrid", "State", "View",
    "between", "cached", "candidates", "constant", "event", "final_values", "follow", "hidden", "move",
    "outcomes_of_deal", "outcomes_of_move", "pile", "playouts", "policy", "private", "public", "rule", "runner",
]  # fmt: skip
