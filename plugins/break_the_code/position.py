"""Break the Code on the engine: one round. A rematch is in `state`."""

from break_the_code import rules
from break_the_code.rules import CARD_OF, CARDS_SHOWN, GUESSING, PASSING, QUESTIONS
from turnloom import engine
from turnloom.portable import Buffer, Ints, portable

ENDINGS = ("solved", "tie", "all-out", "out-of-cards", "turn-limit")
SOLVED, TIE, ALL_OUT, OUT_OF_CARDS, TURN_LIMIT = range(5)
DECK = len(rules.CARDS)


class Table(engine.Position):
    hand_size: int = engine.public()
    moves_left: int = engine.public()
    table: Buffer = engine.public(CARDS_SHOWN)
    """The first `showing` of them are on the table."""
    showing: int = engine.public()
    drawn: Buffer = engine.public(DECK)
    """The first `drawn_count` have been on the table, and came in this order."""
    drawn_count: int = engine.public()
    said: list[Buffer] = engine.public(4, QUESTIONS)
    """By seat and question: 1 + the answer, or 0."""
    out: int = engine.public()
    """The seats, as a bit set; and so are those that have guessed `right`."""
    right: int = engine.public()
    correct: int = engine.public()
    """Whether the last move was a right guess."""
    hand: list[Buffer] = engine.private("hand_size")
    targets: Buffer = engine.hidden(4)
    """By seat: the bit set that it must guess."""
    deck: Buffer = engine.hidden(DECK)

    def has_dropped_out(self, seat: int) -> bool:
        return self.out >> seat & 1 == 1

    @portable(allocates=False)
    def is_legal(self, move: int) -> bool:
        if move >= GUESSING:
            return rules.is_hand(move - GUESSING, self.hand_size)
        if self.right or move >= QUESTIONS:
            return move == PASSING and self.right != 0
        return self.place_on_table(CARD_OF[move]) >= 0

    @portable(allocates=False)
    def apply(self, move: int) -> None:
        seat, players = self.mover, self.players
        self.correct = correct = move - GUESSING == self.targets[seat]
        if move < QUESTIONS:
            for speaker in range(players):
                if rules.answers_to(players, seat, speaker):
                    self.said[speaker][move] = 1 + rules.answer(move, self.hand[speaker])
            self.use_card(CARD_OF[move])
        elif move != PASSING:
            self.right |= correct << seat
            if players > 2:  # the others hear only whether it was right
                self.out |= (not correct) << seat
                self.seal()
        self.moves_left -= 1
        self.pass_turn()

    def score(self, seat: int) -> float:
        """1, shared among the winners; or among all if there is none."""
        sharing = self.winners() or (1 << self.players) - 1
        return (sharing >> seat & 1) / ((sharing & 1) + (sharing >> 1 & 1) + (sharing >> 2 & 1) + (sharing >> 3))

    payoff = score

    def is_winner(self, seat: int) -> bool:
        return self.winners() >> seat & 1 == 1

    def winners(self) -> int:
        return self.right if self.ending <= TIE else 0

    def count_moves(self) -> int:
        return (1 if self.right else self.count_questions()) + rules.count_hands(self.hand_size, 0)

    def move_at(self, index: int) -> int:
        """The questions or the pass, and then every guess."""
        others = 1 if self.right else self.count_questions()
        if index >= others:
            return GUESSING + rules.hand_at(index - others, self.hand_size)
        return PASSING if self.right else self.question_at(index)

    @portable(allocates=False)
    def count_questions(self) -> int:
        count = 0
        for place in range(self.showing):
            count += _FIRST_QUESTION[self.table[place] + 1] - _FIRST_QUESTION[self.table[place]]
        return count

    @portable(allocates=False)
    def question_at(self, index: int) -> int:
        """Of those that the table offers, card by card."""
        for place in range(self.showing):
            first, end = _FIRST_QUESTION[self.table[place]], _FIRST_QUESTION[self.table[place] + 1]
            if first + index < end:
                return first + index
            index -= end - first
        return -1

    @portable(allocates=False)
    def place_on_table(self, card: int) -> int:
        for place in range(self.showing):
            if self.table[place] == card:
                return place
        return -1

    @portable(allocates=False)
    def use_card(self, card: int) -> None:
        place, count = self.place_on_table(card), self.drawn_count
        if count < DECK:
            self.table[place] = self.drawn[count] = self.deck[count]
            self.drawn_count = count + 1
        else:
            self.showing -= 1
            for later in range(place, self.showing):
                self.table[later] = self.table[later + 1]

    @portable(allocates=False)
    def pass_turn(self) -> None:
        """Once someone is right, only the later seats move."""
        seat, players, right = self.mover, self.players, self.right
        for later in range(seat + 1, players if right else seat + 1 + players):
            if not self.out >> later % players & 1:
                if right or (self.showing and self.moves_left > 0):
                    self.mover = later % players
                else:
                    self.finish(TURN_LIMIT if self.showing else OUT_OF_CARDS)
                return
        self.finish(ALL_OUT if not right else TIE if right & right - 1 else SOLVED)

    @portable(allocates=False)
    def hide(self, dealt: Ints) -> None:
        """Put the tiles and the deck in their places. `dealt` has each hand, any centre, and then the deck.

        A lone 5 must be the first.
        """
        size, players = self.hand_size, self.players
        for seat in range(players):
            hand, target, tiles = self.hand[seat], size * (players if players > 2 else 1 - seat), 0
            for place in range(size):
                hand[place], tiles = dealt[size * seat + place], tiles | 1 << dealt[target + place]
            self.targets[seat] = tiles
        for place in range(DECK):
            self.deck[place] = dealt[len(dealt) - DECK + place]

    @portable(allocates=False)
    def hold(self, seat: int, tiles: int) -> None:
        """Give a seat the tiles of this bit set."""
        hand, place = self.hand[seat], 0
        for tile in range(rules.TILES):
            if tiles >> tile & 1:
                hand[place] = tile
                place += 1


@portable(allocates=False)
def begin_round(position: Table, dealt: Ints, moves_left: int, sealed: int) -> None:
    position.hide(dealt)
    for place in range(CARDS_SHOWN):
        position.table[place] = position.drawn[place] = position.deck[place]
    position.showing = position.drawn_count = CARDS_SHOWN
    position.moves_left, position.sealed = moves_left, sealed


_FIRST_QUESTION = (*map(CARD_OF.index, range(DECK)), QUESTIONS)
"""By card."""
