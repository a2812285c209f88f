"""Master on the engine. A move is a row's `number`."""

from codebreaker_master.rules import clue_code, fits, has_only, is_full, row_at
from turnloom import engine
from turnloom.portable import Buffer, portable

SOLVED, OUT_OF_ROWS = range(2)
POOL = 512
"""The most secrets that a search tells apart."""
_FEW = 6


class Board(engine.Position):
    pegs: int = engine.public()
    colours: int = engine.public()
    repeats: int = engine.public()
    used: int = engine.public()
    rows: int = engine.public()
    guesses: Buffer = engine.public("rows")
    clues: Buffer = engine.public("rows")
    """As `clue_code` gives them."""
    secret: int = engine.hidden()

    def deal(self) -> None:
        """Logs depend on these very draws."""
        while not fits(self.secret, self.pegs, self.colours, self.repeats):
            self.secret = row_at(self.random(self.colours**self.pegs), self.pegs, self.colours, 1)

    def is_legal(self, row: int) -> bool:
        return row != 0 and has_only(row, self.colours) and (self.allows_holes() or is_full(row, self.pegs))

    def apply(self, row: int) -> None:
        used = self.used
        self.guesses[used], self.clues[used], self.used = row, clue_code(row, self.secret), used + 1
        if row == self.secret:
            self.finish(SOLVED)
        elif used + 1 == self.rows:
            self.finish(OUT_OF_ROWS)

    def score(self, seat: int) -> int:
        return self.used

    def payoff(self, seat: int) -> float:
        return self.is_winner(seat) * (self.rows + 1 - self.used) / self.rows

    def is_winner(self, seat: int) -> bool:
        return self.ending == SOLVED

    def count_moves(self) -> int:
        return int((self.colours + self.allows_holes()) ** self.pegs) - self.allows_holes()

    def move_at(self, index: int) -> int:
        holes = self.allows_holes()
        return row_at(index + holes, self.pegs, self.colours + holes, 1 - holes)

    def allows_holes(self) -> bool:
        return self.used + 1 < self.rows


class Imagined(Board):
    """A board that a search can deal again, from the secrets that are still possible or from some of them."""

    pool: Buffer = engine.hidden("pool_size")
    possible: int = engine.hidden()
    """So many at the head of the pool fit the imagined rows too."""

    play = Board.apply

    def redeal(self, seat: int) -> None:
        self.possible, self.secret = len(self.pool), self.pool[self.random(len(self.pool))]

    def apply(self, row: int) -> None:
        self.play(row)
        self.possible = narrow(self.pool, self.possible, row, self.clues[self.used - 1])

    def candidates(self, rng: Buffer, moves: Buffer) -> int:
        return some_of(self.pool, self.possible, moves)


@portable(allocates=False)
def narrow(pool: Buffer, count: int, guess: int, clue: int) -> int:
    """Of the first `count` secrets, move to the front those that would give this clue. Returns how many would."""
    kept = 0
    for index in range(count):
        pool[kept] = pool[index]
        kept += clue_code(guess, pool[index]) == clue
    return kept


@portable(allocates=False)
def some_of(pool: Buffer, count: int, moves: Buffer) -> int:
    """Write a few of the first `count` secrets, evenly spread, to `moves`."""
    few = min(count, _FEW)
    for index in range(few):
        moves[index] = pool[(2 * index + 1) * count // (2 * few)]
    return few
