"""The duel on the engine."""

from codebreaker_duel.rules import CODE, CODES, COLOURS, PEGS, ROWS, TRACK, code_at, points_for
from codebreaker_master.position import POOL, narrow, some_of
from codebreaker_master.rules import clue_code, fits, row_at
from turnloom import engine
from turnloom.portable import Buffer

TRACK_END, ROUND_LIMIT = range(2)
_IMAGINED_CODES = 128


class Track(engine.Position):
    max_rounds: int = engine.public()
    round: int = engine.public()
    """How many are finished."""
    maker: int = engine.public()
    holes: Buffer = engine.public(2)
    used: int = engine.public()
    guesses: Buffer = engine.public(ROWS)
    clues: Buffer = engine.public(ROWS)
    clue: int = engine.public()
    """The latest, which outlasts its round; as do the `points` of the latest round."""
    points: int = engine.public()
    secret: Buffer = engine.private()
    """The maker's code."""

    def deal(self) -> None:
        self.mover = self.maker = self.random(2)

    def is_legal(self, move: int) -> bool:
        making = self.mover == self.maker
        return (move >= CODE) == making and fits(move % CODE, PEGS, COLOURS, 1 if making else PEGS)

    def apply(self, move: int) -> None:
        if move >= CODE:
            self.secret[self.maker], self.mover = move - CODE, 1 - self.maker
            self.seal()
            return
        self.guesses[self.used] = move
        self.clues[self.used] = self.clue = clue_code(move, self.secret[self.maker])
        self.used += 1
        if move == self.secret[self.maker]:
            self.end_round(points_for(self.used))
        elif self.used == ROWS:
            self.end_round(0)

    def end_round(self, points: int) -> None:
        """The breaker moves on, as the new maker."""
        breaker = self.mover
        self.reveal()
        for row in range(self.used):
            self.guesses[row] = self.clues[row] = 0
        self.secret[self.maker] = self.used = 0
        self.maker, self.round, self.points = breaker, self.round + 1, points
        self.holes[breaker] = min(TRACK, self.holes[breaker] + points)
        if self.holes[breaker] == TRACK:
            self.finish(TRACK_END)
        elif self.round == self.max_rounds:
            self.finish(ROUND_LIMIT)

    def score(self, seat: int) -> int:
        return self.holes[seat]

    def payoff(self, seat: int) -> float:
        return 0.5 if self.ending == ROUND_LIMIT else float(self.holes[seat] == TRACK)

    def count_moves(self) -> int:
        return CODES if self.mover == self.maker else int(COLOURS**PEGS)

    def move_at(self, index: int) -> int:
        return CODE + code_at(index) if self.mover == self.maker else row_at(index, PEGS, COLOURS, 1)


class Imagined(Track):
    """A duel that a search can deal again. In later rounds, the breaker has only some codes to tell apart."""

    pool: Buffer = engine.hidden(POOL)
    possible: int = engine.hidden()

    play = Track.apply

    def redeal(self, seat: int) -> None:
        if self.mover != self.maker:
            self.secret[self.maker] = self.pool[self.random(self.possible)]

    def apply(self, move: int) -> None:
        self.play(move)
        if move >= CODE:
            self.possible = _IMAGINED_CODES
            for index in range(_IMAGINED_CODES):
                self.pool[index] = code_at(self.random(CODES))
            self.pool[self.random(_IMAGINED_CODES)] = move - CODE
        elif self.used:
            self.possible = narrow(self.pool, self.possible, move, self.clue)

    def candidates(self, rng: Buffer, moves: Buffer) -> int:
        if self.mover != self.maker:
            return some_of(self.pool, self.possible, moves)
        moves[0] = self.random_move(rng, moves)  # no code is better than a random one
        return 1
