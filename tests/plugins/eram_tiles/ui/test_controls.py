import pytest
from hypothesis import given
from hypothesis import strategies as st

import turnloom
from boards import stacks, start
from eram_tiles.art import NAMES
from eram_tiles.notation import parse


class Player:
    def __init__(self, *piles, down=(), **options):
        self.state = start(stacks(*piles, down=down), **options)
        self.controls = turnloom.controls(self.state.game, self.state.view)

    def tap(self, *parts):
        """The last tap's move and cues."""
        for part in parts:
            action, cues = self.controls.tap(f"tile {part}" if isinstance(part, int) else part)
            self.state = self.state.apply(action) if action else self.state
            cues = [*cues, *self.controls.show(self.state.view)]
        return action and str(action), [cue.name for cue in cues]


def test_a_blocked_tile_shakes_and_leaves_the_selection():
    player = Player("AB", "A", "B")
    assert (player.tap(2, 0), player.controls.selected) == ((None, ["shake"]), 2)


def test_a_tap_flips_and_selects_and_a_tap_on_the_twin_matches():
    player = Player("A", "B", "A", "B", down=[0])
    assert (player.tap(1, 0), player.controls.selected) == (("flip 0", ["flip"]), 0)
    assert (player.tap(2), player.controls.selected) == (("match 0 2", ["break", "break"]), None)


def test_a_second_tap_or_the_tray_takes_but_no_double_tap_is_fatal():
    player = Player(*"ABCDABCD")
    assert player.tap("tray") == (None, ["refused"])
    assert [player.tap(0, 0), player.tap(1, "tray")] == [("take 0", ["enter"]), ("take 1", ["enter"])]
    assert player.tap(2, 2) == ("take 2", ["enter", "last-slot"])
    assert player.tap(3, 3) == (None, ["last-slot"])
    assert (player.tap(7), player.controls.selected) == ((None, ["refused"]), 3)
    assert player.tap(4, 4) == ("take 4", ["break", "break"])
    player.tap(3, 3)
    assert player.state.view.last_slot


def test_the_tray_may_lose_the_game():
    player = Player(*"ABCDABCD")
    assert (player.tap(0, 0, 1, 1, 2, 2, 3, "tray")[0], player.state.outcome.reason) == ("take 3", "tray-full")


@pytest.mark.parametrize("tool", ["undo", "shuffle"])
@pytest.mark.parametrize("by_tap", [True, False])
def test_a_selection_never_survives_an_undo_or_a_shuffle(tool, by_tap):
    player = Player(*"AABBCC", undos=1, shuffles=1, hints=1)
    player.tap(0, 1, 2, "hint")
    assert player.controls.selected == 2
    player.tap(tool) if by_tap else player.controls.show(player.state.apply(parse(tool)).view)
    assert player.controls.selected is None


@given(st.lists(st.integers(0, 7) | st.sampled_from(["tray", "undo", "hint", "shuffle"]), max_size=40), st.booleans())
def test_any_taps_give_only_legal_moves_and_only_the_tray_fills_it(parts, pairs):
    player = Player(
        "AB", "CD", "A", "B", "C", "D", down=[1, 4], undos=2, shuffles=1, tray="pairs" if pairs else "singles"
    )
    for part in parts:
        move, _ = player.tap(part)
        assert not (move and part != "tray" and len(player.state.view.tray) == 4)


def test_four_letters_tell_the_faces_apart_in_a_terminal():
    assert len({name[:4] for name in NAMES.values()}) == 50
