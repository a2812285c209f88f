"""Typed fields, grids, named moves, events and chance, in games that are none of the examples."""

import pickle
from collections import Counter
from fractions import Fraction
from random import Random

import pytest

import turnloom
from cave import Caving, Cell, Loot, Options
from installing import install
from paths import ROOT
from released.leduc import Leduc
from turnloom import engine
from turnloom.engine.cards import Card
from turnloom.errors import IllegalAction, NotationError, SetupError, UsageError
from turnloom.front.words import Words
from turnloom.kit.contracts import Breach, check_game
from turnloom.rng import stream

GAME = Caving(Options())
SOURCE = (ROOT / "tests/support/cave.py").read_text().replace('"cave"', '"tricks"')


def after(state, *moves):
    for move in moves:
        state = state.apply(state.game.parse(move))
    return state


@pytest.mark.slow
def test_the_cave_keeps_every_contract(tmp_path, monkeypatch):
    assert check_game(install(SOURCE, [], tmp_path, monkeypatch), 4) is None


def test_moves_are_numbered_in_order_with_the_last_argument_fastest():
    assert GAME.moves[:3] == ["roll", "walk 1 to c1", "walk 1 to d1"]
    assert GAME.moves[-2:] == ["spy p3 gem no", "spy p3 gem yes"]
    assert len(Caving(Options(players=2, reach=3)).moves) == 1 + 3 * 19 + 2 * 2 * 2
    move = pickle.loads(pickle.dumps(GAME.parse("  SPY p2  Gold-Bar yes")))
    assert (move.name, move.arguments) == ("spy", (1, Loot.GOLD_BAR, True))
    assert GAME.start().position.unpack(move) == (GAME.position_type.move_kinds.spy, 1, 1, 1)
    with pytest.raises(NotationError, match=r"write roll, walk STEPS to CELL \(as in walk 2 to c5\), spy SEAT"):
        GAME.parse("walk")


@pytest.mark.parametrize(
    ("move", "reason", "sentence"),
    [
        ("roll", "wrong-phase", "That move belongs to another part of the game."),
        ("walk 2 to e1", "cannot-walk", "Cannot walk."),
        ("walk 1 to e1", "too-far", "That cell is not so many steps away in a line."),
    ],
)
def test_each_refusal_has_its_reason(move, reason, sentence):
    with pytest.raises(IllegalAction) as refusal:
        after(GAME.start(setup={"phase": "walking", "dice": [1, 1]}), move)
    assert (refusal.value.reason, Words(GAME).refusal(reason)) == (reason, sentence)


def test_observations_have_members_and_json_has_their_names():
    view = after(GAME.start(1), "roll", "walk 1 to d1").observe(0)
    assert (view.at[0], view.last, view.is_dark, view.lucky, view.trail) == (Cell.d1, None, True, False, 2**63)
    data = turnloom.to_data(view)
    assert (data["phase"], data["at"], data["last"]) == ("ROLLING", ["d1", "c1", "c1"], None)
    assert (data["visited"][:2], data["bags"]) == ([False, True], [[0] * 3] * 3)
    assert type(data["is_dark"]) is type(data["visited"][0]) is bool


def test_events_and_secret_moves_reach_only_those_who_may_know():
    state = after(GAME.start(1), "roll", "spy p3 gem no")
    dice = list(state.position.dice)
    assert state.observe(None).history[0].result == {
        "dice": dice, "last": None, "events": [{"event": "rolled", "dice": dice, "text": f"rolled {dice}"}]
    }  # fmt: skip
    assert "spy p3 gem no: Player 3 is carrying GEM;" in Words(GAME).position(state.observe(0))
    for seat in (1, None):
        step = state.observe(seat).history[1]
        assert (str(step.move), step.move.arguments, step.result) == ("spy ? ? ?", (), {"dice": dice, "last": "GEM"})
        assert b"whispered" not in pickle.dumps(state.observe(seat))


@pytest.mark.parametrize(
    ("setup", "words"),
    [
        ({"phase": "walkin"}, "phase: .*WALKING"),
        ({"at": ["c1"]}, r"at must be a list of 3, like \['c1', 'c1', 'c1'\]"),
        ({"phase": 9}, "phase cannot hold 9"),
        ({"visited": {"z9": True}}, "unknown cell 'z9'"),
        ({"is_dark": 2}, "is_dark cannot hold 2"),
        ({"trail": -1}, "trail cannot hold -1"),
        ({"key": True}, "key cannot hold"),
    ],
)
def test_a_wrong_setup_is_refused_by_name(setup, words):
    with pytest.raises(SetupError, match=words):
        GAME.start(setup=setup)


@pytest.mark.parametrize(
    ("setup", "words"),
    [({"trick": ["2C"] * 5}, "trick holds at most 4 cards"), ({"trick": ["1C"]}, "1C"), ({"trick": [None]}, "trick")],
)
def test_a_wrong_pile_is_refused_by_name(setup, words):
    with pytest.raises(SetupError, match=words):
        turnloom.load("hearts").start(setup=setup)


def test_a_secret_move_stays_secret_with_a_games_own_actions():
    class Own(Caving):
        def action(self, move):
            return (int(move),)

        def number_of(self, action):
            return action[0]

    state = Own(Options()).start(1).apply((0,)).apply((GAME.parse("spy p3 gem no"),))
    assert str(state.observe(1).history[1].move) == "spy ? ? ?"


def test_a_setup_may_name_only_some_cells():
    view = turnloom.load("gomoku").start(setup={"stones": {"B1": "white"}}).observe(0)
    assert list(view.stones) == [0, 2] + [0] * 223


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("self.last = loot", "self.lats = loot", "Did you mean `last`"),
        ("self.last = loot", "self.last = 'gem'", "`last` holds a whole number or an enum's member, not 'gem'"),
        ("self.rolled(self.dice)", "self.rolled(*self.dice)", r"call this event as `self.rolled\(dice\)`"),
        ("Phase.ROLLING, (self", "2, (self", r"no action: the moves are refused as wrong-phase \(51\)"),
        ("to=self.mover", "to=engine.END", "`whispered` is for seat -1"),
        ("self.last = loot", "self.depths[0] += 1", "changed `depths`, which is constant"),
    ],
)
def test_a_slip_is_explained(old, new, words, tmp_path, monkeypatch):
    with pytest.raises(Breach, match=words):
        check_game(install(SOURCE, [(old, new)], tmp_path, monkeypatch), 4, engine="python")


def test_a_setup_keeps_what_all_know_of_which_cards_were_shuffled_together():
    game = turnloom.load("goofspiel", cards=4)
    setup = game.start(1).deal.setup
    view = after(game.start(1, setup | {"prizes": setup["prizes"][::-1]}), "bid 2").observe(1)
    for sample in [view.sample(Random(seed)).position for seed in range(10)]:
        assert sorted([*sample.hands[0], *sample.bids[0]]) == sorted([*sample.prizes, sample.prize]) == [1, 2, 3, 4]


def test_a_grids_cells_have_their_neighbours_and_lines():
    class Square(engine.SquareGrid, columns=4, rows=3): ...

    class Rhombus(engine.HexGrid, columns=11, rows=11): ...

    assert sorted(len(cell.neighbours) for cell in Square) == [3] * 4 + [5] * 6 + [8] * 2
    assert Square.b2.lines[2] == ((Square.c3,), (Square.a1,))
    assert (Square.d2, Square.d2.column, Square.d2.row, f"{Square.d2}") == (7, 3, 1, "d2")
    assert sorted(len(cell.neighbours) for cell in Cell) == [3] * 6 + [4] * 6 + [6] * 7
    assert {cell.name for cell in Rhombus.b2.neighbours} == {"a2", "c2", "b1", "b3", "c1", "a3"}
    assert all(cell in other.neighbours for cell in Rhombus for other in cell.neighbours)


def test_a_playout_draws_each_legal_move_equally_often_though_a_hand_has_copies():
    class Hand(engine.Position):
        hand = engine.pile(range(3, 8), 6, seen_by=engine.OWNER)

        @engine.move(card="hand")
        def play(self, card, seat: engine.Seat): ...

        def can_play(self, card):
            return card != 4

    position, rng, moves = Hand.blank(2), stream("test"), [0] * 10
    position.set("hand", [[7, 3, 4, 7, 7], []])
    assert moves[: position.list_moves(moves)] == [0, 1, 8, 9]
    drawn = Counter(position._any_move(rng, moves) for _ in range(4000))
    assert drawn == pytest.approx(dict.fromkeys([0, 1, 8, 9], 1000), abs=100)


def test_a_board_is_told_as_rows_of_text():
    told = Words(GAME).position(after(GAME.start(1), "roll", "walk 1 to d1").observe(0))
    assert "\n 3    . . . . .\n 2     . . . .\n 1      . 1 .\n   a b c d e\n" in told
    game = turnloom.load("connect_four")
    told = Words(game).position(after(game.start(), *"334").observe(0))
    assert "Cells: R is RED, Y is YELLOW\n 6 . . . . . . .\n" in told
    assert "\n 2 . . . Y . . .\n 1 . . . R R . .\n   a b c d e f g\n" in told


def test_chance_is_enumerated_with_alike_outcomes_added_up():
    class Total(engine.Position):
        total = engine.public()

        @engine.move
        def roll(self):
            self.total = 2 + self.random(6) + self.random(6)

    class Dice(engine.Game):
        name, title, players, position_type = "dice", "Dice", 1, Total

    outcomes = engine.outcomes_of_move(Dice(None).start(), 0)
    assert {state.position.total: chance for chance, state in outcomes} == {
        total: Fraction(6 - abs(total - 7), 36) for total in range(2, 13)
    }
    with pytest.raises(UsageError, match="over 35 ways"):
        engine.outcomes_of_move(Dice(None).start(), 0, limit=35)
    with pytest.raises(turnloom.TurnloomError):
        turnloom.record(outcomes[0][1])


def test_chance_that_has_no_end_or_is_too_large_is_refused():
    with pytest.raises(UsageError, match="draws until it is satisfied"):
        engine.outcomes_of_deal(Leduc(Leduc.options_type()))
    with pytest.raises(UsageError, match="over 10,000 ways"):
        engine.outcomes_of_deal(turnloom.load("hearts"))


def test_transpositions_have_one_key_and_a_copy_is_apart():
    start = turnloom.load("connect_four").start(1)
    one, other = after(start, *"012"), after(turnloom.load("connect_four").start(2), *"210")
    assert one.position.key() == other.position.key() != after(start, *"021").position.key()
    (copy := start.position.copy()).apply(3)
    assert (copy.key(), start.position.discs) == (after(start, "3").position.key(), 0)


def unannotated(self, cell): ...
def place(self, cell: Cell): ...
def play(self, card): ...


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"place": engine.move(unannotated)}, "Rules.place: say which values `cell` may have"),
        ({"place": lambda: engine.move("at {square}")(place)}, "must have each argument in braces"),
        ({"place": lambda: engine.move(phase=1)(place)}, "needs a field such as `phase"),
        ({"place": lambda: engine.move(square=range(3))(place)}, "`square`, which the method does not take"),
        ({"place": lambda: engine.move(place), "can_place": lambda self, square: 1}, "`can_place` takes `square`"),
        (
            {"place": lambda: engine.move(place), "apply": lambda self, move: 1},
            "cannot also have `is_legal` or `apply`",
        ),
        (
            {"deck": engine.pile(Card, seen_by=engine.NOBODY), "play": lambda: engine.move(card="deck")(play)},
            "no pile that the mover sees",
        ),
    ],
)
def test_a_wrong_declaration_is_named(members, words):
    made = {
        name: each() if callable(each) and not each.__code__.co_argcount else each for name, each in members.items()
    }
    with pytest.raises(UsageError, match=words):
        type("Rules", (engine.Position,), made)
