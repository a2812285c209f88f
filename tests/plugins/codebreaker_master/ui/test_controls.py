import pytest

import turnloom


def editor_after(*moves, game="master", **options):
    state = turnloom.load(game, **options).start(1, {"secret": "1234"} if game == "master" else {"first_maker": 0})
    for move in moves:
        state = state.apply(state.game.parse(move))
    return turnloom.controls(state.game, state.observe(state.turn.player))


def confirmed(editor, *taps):
    action, cues = [editor.tap(tap) for tap in (*taps, "confirm")][-1]
    return str(action) if action else cues[0].text


@pytest.mark.parametrize(
    ("taps", "result"),
    [
        (["hole 2", "colour 5"], "guess ..5."),
        (["colour 1", "colour 2", "colour 3", "colour 4", "hole 1", "colour 6"], "guess 1634"),
        (["colour 1", "colour 2", "hole 0"], "guess 12.."),
        (["colour 1", "colour 2", "hole 0", "hole 0"], "guess .2.."),
        (["colour 1", "hole 1", "hole 1", "colour 2", "hole 1"], "guess 12.."),
        (["colour 1", "colour 2", "erase"], "guess 1..."),
        (["hole 3", "peg 0 1"], "guess ...5"),
        (["row 0", "hole 3", "colour 2"], "guess 6542"),
        ([], "Place a peg first."),
    ],
)
def test_the_row_editor(taps, result):
    assert confirmed(editor_after("guess 654."), *taps) == result


def test_the_last_row_must_be_full():
    assert confirmed(editor_after(rows=1), "colour 1") == "Fill every hole of this row."


def test_the_duel_uses_it_for_the_code_and_the_guesses():
    assert confirmed(editor_after(game="duel"), *["colour 1"] * 5) == "A code's colours must all differ."
    assert confirmed(editor_after(game="duel"), *[f"colour {each}" for each in "87654"]) == "code 87654"
    assert confirmed(editor_after("code 12345", game="duel"), *["colour 1"] * 5) == "guess 11111"


@pytest.mark.parametrize("part", ["hole 4", "colour 7", "colour 0", "row 0", "peg 0 0", "hole -1", ""])
def test_a_part_that_the_board_lacks_is_wrong_usage(part):
    with pytest.raises(turnloom.UsageError, match="no part"):
        editor_after().tap(part)
