"""Master's row editor, which here builds the code as well as the guesses."""

from codebreaker_duel.notation import Code
from codebreaker_duel.observation import Observation
from codebreaker_duel.rules import SIZE
from codebreaker_master import Guess, Row
from codebreaker_master.ui.controls import RowEditor


class Controls(RowEditor):
    _view: Observation

    def __init__(self, observation: Observation) -> None:
        super().__init__(observation, SIZE)

    def _action(self) -> Row:
        return Guess(self.pegs) if self._view.code else Code(self.pegs)
