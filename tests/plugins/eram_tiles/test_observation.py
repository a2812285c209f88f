import json
import pickle
from collections import Counter
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

import turnloom
from boards import after, rule_options, setups, stacks, start
from turnloom import to_data


def test_deals_that_differ_only_in_secrets_look_the_same_down_to_the_bytes():
    moves = ("hint", "take 5", "undo")
    one = start(stacks("AC", "BC", "D", "D", "A", "B", down=[6, 7]), *moves, seed=1, hints=1, undos=1)
    other = start(stacks("EC", "EC", "D", "D", "F", "F", down=[6, 7]), *moves, seed=2, hints=1, undos=1)
    assert one.observe(0) == other.observe(0)
    assert pickle.dumps(one.observe(0)) == pickle.dumps(other.observe(0))


def test_a_shuffle_shows_the_referee_all_and_the_player_what_is_visible():
    state = start(stacks("AB", "BA", "C", "C", "D", "D", down=[4]), "match 6 7", "shuffle", shuffles=1)
    referee, player = (each.history[-1].result["faces"] for each in (state, state.observe(0)))
    assert [face is None for face in referee] == [False] * 6 + [True] * 2
    assert player == [face if tile in (1, 3, 5) else None for tile, face in enumerate(referee)]


@settings(max_examples=200)
@given(setups(), rule_options, st.randoms(use_true_random=True))
def test_a_sample_agrees_with_its_observation_and_plays_on(setup, options, rng):
    state = start(setup, **options, undos=4, shuffles=2)
    while not state.outcome:
        state = state.apply(rng.choice(state.observe(0).actions))
        view = state.observe(0)
        sample = view.sample(rng)
        assert sample.observe(0) == view
        assert sample.observe(0).actions == view.actions
        for faces in sample.dealt:
            assert sorted(faces)[::2] == sorted(faces)[1::2] == sorted(sample.faces)[::2]
        assert all(known in (0, face) for known, face in zip(view.known, sample.faces, strict=True))
        if not sample.shuffles and options["tray"] == "singles":
            assert turnloom.resume(turnloom.record(sample)).observe(0) == view
        assert all(sample.apply(move).view.left == state.apply(move).view.left for move in view.actions)


def test_each_possible_deal_is_equally_likely():
    # Four unseen tiles: 49 deals of one face, and 3 * 49 * 48 of two.
    view, rng = start(stacks("A", "A", "B", "B", down=range(4))).observe(0), Random(1)
    samples = [view.sample(rng).faces for _ in range(14_500)]
    twins = Counter("all" if len(set(faces)) == 1 else faces.index(faces[0], 1) for faces in samples)
    assert 70 < twins["all"] < 130
    assert all(4_600 < twins[place] < 5_000 for place in (1, 2, 3))
    assert {face for faces in samples for face in faces} == set(range(1, 51)) - {45}


def test_a_sample_remembers_what_an_undo_hid_again():
    view = start(stacks("AB", "CB", "DE", "DE", "AF", "CF"), "match 1 3", "undo", undos=1).observe(0)
    assert view.tile(0).face is None
    assert {view.sample(Random(seed)).faces[:3] for seed in range(20)} == {bytes([1, 2, 3])}


def test_a_running_game_of_pairs_has_a_pair_in_every_sample():
    view = start(stacks("BA", "BA", down=[1, 3]), tray="pairs").observe(0)
    assert all(view.sample(Random(seed)).faces[1] == view.sample(Random(seed)).faces[3] for seed in range(20))


def test_plain_data():
    view = after(start(stacks("AB", "B", "A", down=[2])), "take 3").observe(0)
    data = json.loads(json.dumps(to_data(view)))
    assert [tile["face"] for tile in data["tiles"]] == [None, "AR1_002", None]
    assert (data["tray"], data["turn"]) == (["AR1_001"], {"player": 0, "number": 1})
    assert data["history"][0]["move"] == "take 3"
