"""A duel in progress."""

from codebreaker_duel.observation import Rounds
from turnloom import engine


class State(Rounds, engine.State):
    """It has an observation's attributes, and the true `code`."""
