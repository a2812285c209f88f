from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import turnloom
from break_the_code.deduction.tables import tables
from break_the_code.notation import ASKS, PASS, guess_of, hand_text, spoken
from break_the_code.observation import every_hand
from break_the_code.rules import CARDS, answer
from tables import GROUPS, TILES, setup_of, start, written_answer
from turnloom import IllegalAction, NotationError, SetupError

RIGHT = {players: f"guess {groups[-1]}" for players, groups in GROUPS.items()}
WRONG = {2: "guess 0b 0w 1b 1w 2b", 3: "guess 0b 0w 1b 1w 2b", 4: "guess 0b 0w 1b 1w"}


@pytest.mark.parametrize(("size", "count"), [(5, 12_444), (4, 4029)])
@pytest.mark.slow
def test_every_answer_of_every_hand_compiled_or_not(size, count):
    assert len(every_hand(size)) == count
    for hand in every_hand(size):
        tiles, said = hand_text(hand).split(), [answer(ask.question, hand) for ask in ASKS]
        assert [spoken(*each) for each in enumerate(said)] == [written_answer(ask.name, tiles) for ask in ASKS]
        assert tables(size).answers[:, tables(size).id_of(hand)].tolist() == said


def test_28_pairs_of_hands_answer_every_card_alike():
    alike = Counter(tuple(answer(ask.question, hand) for ask in ASKS) for hand in every_hand(5))
    assert Counter(alike.values()) == {1: 12_444 - 56, 2: 28}


@pytest.mark.parametrize("players", [2, 3, 4])
def test_deals_are_even_and_can_be_pinned(players):
    game = turnloom.load("btc", players=players)
    deals = [game.start(seed).deal for seed in range(4200)]
    tiles = Counter(tile for deal in deals for tile in deal.setup["hands"][-1].split())
    share = 4200 * len(deals[0].layout.hands[0]) / 20
    assert all(abs(tiles[tile] / TILES.count(tile) - share) < 130 for tile in TILES)
    assert all(150 < count < 250 for count in Counter(deal.layout.deck[0] for deal in deals).values())
    assert all(game.start(0, deal.setup).deal.digest == deal.digest for deal in deals[:100])


@pytest.mark.parametrize(("players", "seats"), [(2, "1"), (3, "12"), (4, "0123")])
def test_who_answers_and_the_card_is_replaced(players, seats):
    state = start(players, "ask range")
    assert "".join(state.history[0].result["answers"]) == seats
    assert state.observe(0).cards == [CARDS[-1], CARDS[-7], *CARDS[-3:-7:-1]]


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        (["ask where-0"], "card-not-on-table"),
        (["ask range", "ask range"], "card-not-on-table"),
        ([RIGHT[2], "ask where-0"], "final-round"),
        (["guess 0b 0b"], "wrong-length"),
        (["guess 0b 1b 2b 3b 5b"], "impossible-hand"),
        (["guess 5g 5g 5g 1b 2b"], "impossible-hand"),
        (["pass"], "pass-not-allowed"),
        ([RIGHT[2], "pass", "pass"], "game-over"),
    ],
)
def test_the_first_refusal_that_applies(moves, reason):
    with pytest.raises(IllegalAction) as refused:
        start(2, *moves)
    assert refused.value.reason == reason


@pytest.mark.parametrize(
    "text",
    ["", "ask", "ask where-1-2", "ask where-1-2 7", "ask sum", "guess", "guess ?", "guess 1x", "pass 1"],
)
def test_bad_notation(text):
    with pytest.raises(NotationError):
        turnloom.load("btc").parse(text)


def test_moves_as_people_type_them():
    parse = turnloom.load("btc").parse
    assert str(parse(" GUESS 9W,5 0b7b 5G ")) == "guess 0b 5g 5g 7b 9w"
    assert str(parse("Ask  Same-Color-Neighbors")) == "ask same-colour-neighbours"


@pytest.mark.parametrize(
    ("players", "moves", "options", "winners", "reason"),
    [
        (2, [WRONG[2], "guess " + GROUPS[2][0]], {}, (1,), "solved"),
        (2, [RIGHT[2], "guess " + GROUPS[2][0]], {"max_turns": 1}, (0, 1), "tie"),
        (2, [WRONG[2]] * 3, {"max_turns": 3}, (), "turn-limit"),
        (3, [WRONG[3]] * 3, {"max_turns": 3}, (), "all-out"),
        (3, [WRONG[3], "ask range", WRONG[3], "ask sum-all", RIGHT[3]], {}, (1,), "solved"),
        (4, ["ask range", RIGHT[4], WRONG[4], RIGHT[4]], {}, (1, 3), "tie"),
    ],
)
def test_endings(players, moves, options, winners, reason):
    outcome = start(players, *moves, **options).outcome
    sharing = winners or range(players)
    assert (outcome.winners, outcome.reason) == (winners, reason)
    assert outcome.payoffs == outcome.scores == tuple((seat in sharing) / len(sharing) for seat in range(players))


def test_the_last_card_ends_the_game_before_the_turn_limit():
    state = start(3, WRONG[3], max_turns=22)
    while state.turn:
        state = state.apply(state.observe(state.turn.player).actions[0])
    assert (state.outcome.reason, len(state.history)) == ("out-of-cards", 22)
    assert all("0" in step.result["answers"] and step.player for step in state.history[1:])


def test_a_rematch_deals_again_and_counts_on():
    tie = [RIGHT[2], "guess " + GROUPS[2][0]]
    state = start(2, *tie, rematch=True, max_turns=3)
    assert (state.turn.player, state.turn.number, len(state.history)) == (0, 2, 2)
    assert state.layout != state.deal.layout
    assert state.observe(0).knowledge().deals == 3003
    assert start(2, *tie, WRONG[2], rematch=True, max_turns=3).outcome.reason == "turn-limit"
    assert start(2, *tie, rematch=True, max_turns=2).outcome.reason == "turn-limit"
    assert turnloom.resume(turnloom.record(state)) == state
    with pytest.raises(turnloom.UsageError, match="cannot be recorded"):
        turnloom.record(state.observe(0).sample(Random(1)))


def test_guesses_are_heard_only_at_two_players():
    assert str(start(2, WRONG[2]).observe(1).history[0].move) == WRONG[2]
    assert [str(start(3, WRONG[3]).observe(seat).history[0].move) for seat in (0, 1)] == [WRONG[3], "guess ?"]


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        ({"centre": "0w 1b 1w 5g 9b"}, "2 hands and no centre"),
        ({"hands": ["0b 3w 7b 8b", "2b 4b 5g 6w 7w"]}, "is not 5 tiles"),
        ({"hands": ["0b 3w 7b 8b 9w", "0b 4b 5g 6w 7w"]}, "0b is dealt too often"),
        ({"hands": ["0b 3w 5g 5g 9w", "2b 4b 5g 6w 7w"]}, "5g is dealt too often"),
        ({"deck": list(CARDS[1:])}, "where-0"),
        ({"deck": ["sum"]}, "unknown card"),
    ],
)
def test_impossible_deals(edit, words):
    with pytest.raises(SetupError, match=words):
        turnloom.load("btc").start(0, setup_of(2) | edit)


@settings(max_examples=100)
@given(st.randoms(use_true_random=True), st.integers(2, 4), st.booleans(), st.sampled_from([3, 200]))
def test_the_quick_replay_agrees_and_accepts_no_illegal_move(rng, players, rematch, max_turns):
    game = turnloom.load("btc", players=players, rematch=rematch, max_turns=max_turns)
    state, guessing = game.start(rng.randrange(99)), rng.choice([0, 0.3])
    for _ in range(150):
        hands = [*state.layout.hands, state.layout.centre or (0, 1)]
        move = rng.choice([PASS, *map(guess_of, hands)] if rng.random() < guessing else ASKS)
        record = turnloom.record(state)
        quick = game.compiled().replay(record.seed, None, (*record.moves, str(move)))
        try:
            state = state.apply(move)
            assert quick == (state.deal.digest, state.outcome) or (rematch and quick is None)
        except IllegalAction:
            assert quick is None


@pytest.mark.parametrize("size", [4, 5])
def test_the_guesses_on_offer_are_every_hand_in_order(size):
    view = turnloom.load("btc", players=8 - size).start(1).observe(0)
    assert list(view.actions) == [*view.asks, *map(guess_of, every_hand(size))]
