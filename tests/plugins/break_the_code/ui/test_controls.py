import turnloom
from break_the_code.rules import CARDS

DECK = ["where-5", "sum-left", "consecutive-neighbours", "where-1-2", "c-above-4", "range"]
SETUP = {"hands": ["0b 1b 2b 3b 4b", "5g 5g 6w 8b 9w"], "deck": DECK + [card for card in CARDS if card not in DECK]}
START = turnloom.load("btc").start(1, SETUP)


def test_the_sheet_has_the_answers_by_seat_and_place():
    state, sheet = START, turnloom.controls(START.game, START.observe(0))
    for move in ("ask where-5", "ask where-1-2 2", "ask sum-left", "ask c-above-4", "ask consecutive-neighbours"):
        state = state.apply(state.game.parse(move))
        assert [cue.name for cue in sheet.show(state.observe(0))] == ["flip"]
    assert {seat: [note[1:] for note in notes] for seat, notes in sheet.notes.items()} == {
        0: [("c", ("c",), "2"), ("no", ("c",), "0-4")],
        1: [("a, b", ("a", "b"), "5"), ("16", ("abc",), "16"), ("bc, de", ("bc", "de"), "+1")],
    }
    assert sheet.tap("ask range").cues[0].text == "It is not your turn."


def test_tiles_are_crossed_off_or_put_in_the_boxes():
    sheet = turnloom.controls(START.game, START.observe(0))
    for tap in ("tile 19", "tile 18", "tile 19", "box 0", "tile 10", "tile 11", "tile 13", "tile 16"):
        sheet.tap(tap)
    assert (sheet.crossed, sheet.box, sheet.tap("guess").action) == ({0, 2, 4, 6, 8, 18}, 4, None)
    sheet.tap("tile 19")
    assert START.apply(sheet.tap("guess").action).history[0].result == {"correct": True}
    sheet.tap("box 1"), sheet.tap("box 1")
    assert (sheet.boxes, sheet.box) == ([10, None, 13, 16, 19], None)
    assert [sheet.tap(tap).cues[0].text for tap in ("pass", "ask sum-all")] == [
        "You may pass only in the final round.",
        "That card is not on the table.",
    ]
