"""Where the tiles and cards lie, from a seed or from a setup."""

from array import array
from typing import NamedTuple

from attrs import frozen

from break_the_code.notation import Hand, drawn, hand_text, read_card, read_tiles
from break_the_code.position import Table, begin_round
from break_the_code.rules import CARDS, TILES, alike, hand_size
from turnloom import NotationError, SetupError, UsageError, checksum, engine, from_data
from turnloom.protocols import Data
from turnloom.rng import draw


class Layout(NamedTuple):
    hands: tuple[Hand, ...]
    centre: Hand
    """Empty at two players."""
    deck: tuple[int, ...]
    """The first six are on the table."""

    @property
    def dealt(self) -> array[int]:
        """All of it, end to end."""
        return array("q", sum(self.hands, ()) + self.centre + self.deck)

    def first_words(self, game: engine.Game, moves_left: int, sealed: int = 0) -> bytes:
        engine.runner(begin_round, Table, game.is_compiled)(
            words := bytearray(game.blank), self.dealt, moves_left, sealed
        )
        return bytes(words)


@frozen(slots=False, repr=False)
class Deal(engine.Deal):
    layout: Layout
    """Of the first round."""

    @property
    def setup(self) -> Data:
        hands, centre, deck = self.layout
        middle = {"centre": hand_text(centre)} if centre else {}
        return {"hands": list(map(hand_text, hands)), **middle, "deck": [CARDS[card] for card in deck]}

    @property
    def digest(self) -> str:
        return checksum(bytes(self.layout.dealt.tolist()))


def dealt(players: int, seed: int, earlier_rounds: int) -> Layout:
    tiles = draw(TILES if players > 2 else 10, TILES, "btc", "tiles", seed, earlier_rounds)
    size = hand_size(players)
    groups = [alike(tuple(sorted(tiles[at : at + size]))) for at in range(0, len(tiles), size)]
    deck = draw(len(CARDS), len(CARDS), "btc", "cards", seed, earlier_rounds)
    return Layout(tuple(groups[:players]), groups[players] if players > 2 else (), tuple(deck))


@frozen
class _Setup:
    hands: tuple[str, ...]
    deck: tuple[str, ...]
    centre: str | None = None


def read_setup(players: int, data: Data) -> Layout:
    try:
        setup = from_data(data, _Setup)
        if len(setup.hands) != players or (setup.centre is None) != (players == 2):
            raise UsageError(f"{players} players need {players} hands and {'no' if players == 2 else 'a'} centre")
        groups = [read_hand(text, players) for text in (*setup.hands, setup.centre) if text is not None]
        names = [name for group in groups for name in hand_text(group).split()]
        if twice := next((name for at, name in enumerate(names) if not drawn(names[: at + 1])), None):
            raise UsageError(f"the tile {twice} is dealt too often")
        deck = tuple(map(read_card, setup.deck))
        if sorted(deck) != list(range(len(CARDS))):
            wrong = next(name for card, name in enumerate(CARDS) if deck.count(card) != 1)
            raise UsageError(f"the deck must hold each of the {len(CARDS)} cards once, but does not so hold {wrong}")
    except (UsageError, NotationError) as error:
        raise SetupError(f"impossible deal: {error}") from None
    return Layout(tuple(groups[:players]), groups[players] if players > 2 else (), deck)


def read_hand(text: str, players: int) -> Hand:
    tiles = read_tiles(text)
    hand = drawn(tiles)
    if not hand or len(hand) != hand_size(players):
        raise UsageError(f"{' '.join(tiles)} is not {hand_size(players)} tiles that can be drawn from the twenty")
    return hand
