import pickle
from itertools import combinations_with_replacement

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import turnloom
from boards import after, can_be_won, is_free, is_hidden, rule_options, setup_of, setups, stacks, start
from eram_tiles import Move
from turnloom import IllegalAction, NotationError, SetupError

TOOLS = {"undos": 3, "hints": 1, "shuffles": 2}
randoms = st.randoms(use_true_random=True)


def walk(state, rng):
    yield state
    while not state.outcome:
        state = state.apply(rng.choice(state.observe(0).actions))
        yield state


def refusal(state, move):
    try:
        after(state, move)
    except IllegalAction as error:
        return error.reason
    return None


@given(setups(most=24), rule_options, randoms)
def test_free_and_visible_tiles_follow_the_written_rules(setup, options, rng):
    places = [(tile["x"], tile["y"], tile["z"]) for tile in setup["tiles"]]
    for state in walk(start(setup, **options, **TOOLS), rng):
        view = state.observe(0)
        present = [tile.number for tile in view.tiles]
        assert view.free == [tile for tile in present if is_free(places, present, tile, options["blocking"])]
        for tile in view.tiles:
            assert (tile.face is None) == (tile.down or is_hidden(places, present, tile.number))
            assert tile.face in (None, f"AR1_{state.faces[tile.number]:03}")


@given(setups(most=8), rule_options, randoms)
def test_actions_are_exactly_the_moves_that_apply(setup, options, rng):
    numbers = range(len(setup["tiles"]) + 1)
    every = [Move(verb, (tile,)) for verb in ("flip", "take") for tile in numbers]
    every += [Move("match", pair) for pair in combinations_with_replacement(numbers, 2)]
    every += [Move(tool) for tool in ("undo", "hint", "shuffle")]
    for state in walk(start(setup, **options, **TOOLS), rng):
        legal = [move for move in every if not refusal(state, move)]
        assert sorted(map(str, legal)) == sorted(map(str, state.observe(0).actions))


@given(setups(), rule_options, randoms)
def test_states_are_values(setup, options, rng):
    states = [(state, pickle.dumps(state)) for state in walk(start(setup, **options, **TOOLS), rng)]
    for state, pickled in states:
        assert {pickle.loads(pickled), turnloom.resume(turnloom.record(state).to_json())} == {state}


@given(setups(most=24), rule_options, randoms)
def test_the_compiled_replay_agrees(setup, options, rng):
    for state in walk(start(setup, **options), rng):
        assert state.game.compiled().replay(0, setup, turnloom.record(state).moves) == (
            state.deal.digest,
            state.outcome,
        )


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("match 9 9", "same-tile"),
        ("match 0 99999999999", "no-such-tile"),
        ("take 1024", "no-such-tile"),
        ("match 0 2", "blocked"),
        ("flip 0", "blocked"),
        ("flip 1", "face-up"),
        ("match 1 2", "face-down"),
        ("take 2", "face-down"),
        ("match 1 3", "different-faces"),
        ("undo", "nothing-to-undo"),
        ("shuffle", "no-tool-left"),
    ],
)
def test_the_first_refusal_that_applies(move, reason):
    assert refusal(start(stacks("AB", "A", "C", "B", "C", down=[0, 2]), undos=1), move) == reason


def test_a_negative_tile_is_no_tile():
    with pytest.raises(IllegalAction, match="no-such-tile"):
        start(stacks("A", "A")).apply(Move("take", (-1,)))


def test_a_match_leaves_a_held_tile_of_its_face():
    state = start(stacks("A", "A", "A", "A"), "take 0", "match 2 1")
    assert state.history[-1] == turnloom.Step(
        0, Move("match", (1, 2)), {"left": 1, "tray": ["AR1_001"], "last_slot": False}
    )


@pytest.mark.parametrize(
    "text", ["", "take", "take 1 2", "match 1", "undo 1", "take -1", "take 1.0", "take \u0663", "x 1"]
)
def test_bad_notation(text):
    with pytest.raises(NotationError, match="is not a move"):
        turnloom.load("eram").parse(text)


@pytest.mark.parametrize(
    ("setup", "words"),
    [
        ({"tiles": []}, "2 to 1,000 tiles, not 0"),
        (stacks(*["A"] * 1002), "not 1,002"),
        (stacks("AAA"), "3 tiles, an odd number"),
        (stacks("AB"), "AR1_001 is on an odd number"),
        (setup_of([(0, 0, 0), (1, 1, 0)], "AA"), "tiles 0 and 1 overlap"),
        (setup_of([(0, 0, 0), (0, 0, 10**9)], "AA"), "tile 1 has a coordinate beyond"),
        (setup_of([(0, 0, 0), (2.5, 0, 0)], "AA"), r"tiles\[1\].x must be a whole number"),
        (setup_of([(0, 0, 0), (2, 0, 0)], [51, 51]), "tile 0 has the face 'AR1_051'"),
    ],
)
def test_impossible_boards(setup, words):
    with pytest.raises(SetupError, match=words):
        start(setup)


@settings(max_examples=300)
@given(setups(), rule_options, randoms)
def test_a_shuffle_keeps_all_but_the_faces_and_can_be_won(setup, options, rng):
    for state in walk(start(setup, **options, shuffles=20, seed=rng.randrange(99)), rng):
        if refusal(state, "shuffle"):
            continue
        shuffled = after(state, "shuffle")
        assert (shuffled.view.tableau, sorted(shuffled.faces)) == (state.view.tableau, sorted(state.faces))
        assert shuffled.outcome is None
        assert can_be_won(shuffled)


def test_two_of_a_kind_in_one_stack_are_lost_at_once_with_pairs_only():
    assert refusal(start(stacks("AA"), tray="pairs", shuffles=1), "shuffle") == "game-over"


def test_a_hopeless_shuffle_is_refused_and_costs_nothing():
    state = start(stacks("AAA", "A"), tray="pairs", shuffles=1)
    assert refusal(state, "shuffle") == "no-solution"
    assert after(state, "match 2 3").observe(0).tools.shuffles == 1


def test_a_loss_is_noticed_after_a_shuffle():
    state = start(stacks("AA", "A", "A"), "shuffle", "match 2 3", tray="pairs", shuffles=1)
    assert state.outcome.reason == "no-moves"


def test_a_tall_stack_is_shuffled_through_the_tray():
    assert can_be_won(start(stacks("ABCDEABCDE"), "take 9", "take 8", "take 7", "shuffle", shuffles=1))


@pytest.mark.parametrize("seed", range(5))
def test_match_shuffle_undo_undo_restores_the_start(seed):
    first = start(stacks("BCD", "CDA", "BA"), seed=seed, undos=2, shuffles=1)
    last = after(first, "match 5 7", "shuffle", "undo", "undo")
    assert (last.faces, last.observe(0).tiles, last.observe(0).tray) == (
        first.faces,
        first.observe(0).tiles,
        (),
    )


def test_each_shuffle_follows_the_seed_and_differs_from_the_last():
    def shuffled(seed, *moves):
        return after(turnloom.load("eram", level=90, shuffles=2, undos=1).start(seed), *moves).faces

    assert shuffled(1, "shuffle") == shuffled(1, "shuffle")
    assert (
        len(
            {
                shuffled(1),
                shuffled(1, "shuffle"),
                shuffled(2, "shuffle"),
                shuffled(1, "shuffle", "undo", "shuffle"),
            }
        )
        == 4
    )


@pytest.mark.parametrize("deal", ["level", "seed"])
def test_a_restart_after_loading_deals_the_same_board(deal):
    first = turnloom.load("eram", level=40, deal=deal, shuffles=1).start()
    loaded = turnloom.resume(turnloom.record(after(first, "shuffle")).to_json())
    assert loaded.game.start(loaded.deal.seed) == first
