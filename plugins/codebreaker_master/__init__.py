"""Codebreaker Master: one player finds a secret row of coloured pegs from black and white clues."""

from codebreaker_master.game import Master
from codebreaker_master.notation import Guess
from codebreaker_master.observation import Observation
from codebreaker_master.rules import Clue, Row, Size, score
from codebreaker_master.state import State
from codebreaker_master.ui.controls import Controls

__all__ = ["Clue", "Controls", "Guess", "Master", "Observation", "Row", "Size", "State", "score"]
