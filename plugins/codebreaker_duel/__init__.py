"""The CodeBreaker duel: two players take turns to make and break a code, and race along a track."""

from codebreaker_duel.game import Duel
from codebreaker_duel.notation import Code
from codebreaker_duel.observation import Observation, Round
from codebreaker_duel.state import State
from codebreaker_duel.ui.controls import Controls
from codebreaker_master import Guess

__all__ = ["Code", "Controls", "Duel", "Guess", "Observation", "Round", "State"]
