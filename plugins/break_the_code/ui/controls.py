"""The cards and the note sheet. Taps are `ask QUESTION`, `tile N` (of the twenty), `box N`, `guess` and `pass`.

A tile goes into the chosen box. With no box chosen, it is crossed off.
"""

from collections.abc import Sequence

from break_the_code.notation import PASS, QUESTION_NAMES, TILE_NAMES, Ask, Guess, Move
from break_the_code.observation import Observation
from break_the_code.rules import TILES
from break_the_code.ui.notes import Note, notes
from break_the_code.ui.words import Words
from turnloom.front.controls import Cue, Reaction, no_such_part, read_tap, refused
from turnloom.front.words import seat_name
from turnloom.protocols import Data


class Controls:
    crossed: set[int]
    boxes: list[int | None]
    box: int | None
    """The chosen one."""
    advised: str | None
    _view: Observation

    def __init__(self, observation: Observation) -> None:
        self._begin(observation)

    @property
    def notes(self) -> dict[int, list[Note]]:
        return notes(self._view)

    @property
    def marks(self) -> Data:
        return {"round": len(self._view.ties), "crossed": sorted(self.crossed)}

    @marks.setter
    def marks(self, marks: Data) -> None:
        if marks["round"] == len(self._view.ties):
            self.crossed = set(marks["crossed"]).intersection(range(TILES))

    def tap(self, part: str) -> Reaction:
        match read_tap(part):
            case ("ask", *_) if part[4:] in QUESTION_NAMES:
                return self._try(part, Ask(part[4:]))
            case ("pass",):
                return self._try(part, PASS)
            case ("guess",) if None in self.boxes:
                return refused(part, "Fill every box: tap one, then a tile.")
            case ("guess",):
                return self._try(part, Guess(" ".join(TILE_NAMES[tile or 0] for tile in self.boxes)))
            case ("box", int(box)) if box < len(self.boxes):
                if box == self.box:
                    self.boxes[box] = None
                self.box = None if box == self.box else box
            case ("tile", int(tile)) if tile < TILES:
                self._mark(tile)
            case _:
                raise no_such_part(part)
        return Reaction()

    def show(self, observation: Observation) -> Sequence[Cue]:
        before, self._view = self._view, observation
        if observation.ties != before.ties:
            self._begin(observation)
        if observation.turn != before.turn:
            self.advised = None
        flips = [Cue("flip", f"card {card}") for card in observation.cards if card not in before.cards]
        new = observation.events[len(before.events) :] if observation.turn and observation.ties == before.ties else ()
        return [*flips, *[self._wrong(each.seat) for each in new if isinstance(each.move, Guess) and not each.correct]]

    def suggest(self, action: Move) -> None:
        self.advised = str(action)
        if isinstance(action, Guess) and action.hand:
            self.boxes, self.box = list(action.hand), None

    def _wrong(self, seat: int) -> Cue:
        is_own, is_out = seat == self._view.player, seat in self._view.eliminated
        told = "Your guess is wrong" if is_own else f"{seat_name(seat)} guessed wrong"
        out = ", and you are out" if is_own else ", and is out"
        return Cue("wrong", "guess" * is_own, f"{told}{out * is_out}.")

    def _begin(self, observation: Observation) -> None:
        self._view = observation
        self.crossed = set(observation.hand)
        self.boxes = [None] * len(observation.hand)
        self.box = None
        self.advised = None

    def _mark(self, tile: int) -> None:
        if self.box is None:
            self.crossed ^= {tile}
            return
        self.boxes = [None if each == tile else each for each in self.boxes]
        self.boxes[self.box] = tile
        self.box = next((box for box in range(self.box, len(self.boxes)) if self.boxes[box] is None), None)

    def _try(self, part: str, move: Move) -> Reaction:
        view = self._view
        if not view.turn or view.turn.player != view.player:
            return refused(part, "It is not your turn." if view.turn else "game-over")
        if move in view.actions:
            return Reaction(move)
        return refused(part, Words(view.game).refusal(view.game.refusal(view.position, move)))
