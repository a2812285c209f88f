"""Break the Code, by Ryohei Kurahashi: two to four players deduce hidden tiles by asking questions."""

from break_the_code.game import BreakTheCode
from break_the_code.notation import PASS, Ask, Guess
from break_the_code.observation import Observation
from break_the_code.state import State
from break_the_code.ui.controls import Controls

__all__ = ["PASS", "Ask", "BreakTheCode", "Controls", "Guess", "Observation", "State"]
