import pytest

from break_the_code.notation import hand_text
from tables import GROUPS, start

HAND = f"hand {GROUPS[2][0]}"


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_assistant_knows_what_the_player_would(players, sim):
    state = start(players, "ask range", "ask sum-all", "ask c-above-4")
    view, entries = state.observe(0), [f"HAND {GROUPS[players][0]}"]
    for step in view.history:
        said = [str(step.result["answers"].get(str(seat), "-")) for seat in range(1, players)]
        entries.append(f"{step.move.name}: {' '.join(said)}")
    advice = sim(f"assist btc -o players={players} --json", *entries, f"cards {' '.join(view.cards)}").json
    known = view.knowledge()
    assert advice["candidates"] == {hand_text(hand): chance for hand, chance in known.odds().items()}
    assert advice["questions"] == dict(zip([ask.name for ask in view.asks], known.entropies(view.asks), strict=True))
    assert [sum(tiles.values()) for tiles in advice["places"].values()] == pytest.approx([1] * len(view.tiles))
    assert advice["chance"] == known.likeliest()[1]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("where-7 E", "where-6-7 7: e"),
        ("ask where-1-2 2 b, a", "where-1-2 2: ab"),
        ("where-0 none", "where-0: none"),
        ("same-color-neighbors de ab", "same-colour-neighbours: ab,de"),
        ("c-above-4 False", "c-above-4: no"),
    ],
)
def test_answers_as_people_type_them(typed, read, sim):
    assert sim("assist btc --json", HAND, typed).json["entries"][1] == read


def test_the_table_follows_the_entries(sim):
    entries = [HAND, "cards range, sum-all where-1-2", "range 5", "card where-5 range", "used sum-all"]
    assert sorted(sim("assist btc --json", *entries).json["questions"]) == [
        "where-1-2 1",
        "where-1-2 2",
        "where-5",
    ]


def test_an_impossible_answer_is_named_with_those_it_conflicts_with(sim):
    entries = [HAND, "count-odd 2", "where-5 c", "count-even 2", "range 5"]
    result = sim("assist btc --json", *entries)
    assert (result.status, result.json["impossible"], result.json["conflicts_with"]) == (1, 4, [2])
    assert sim("assist btc", *entries, "undo 4").status == 0
    assert "Entry 2 (where-0: ab) is impossible, given your tiles." in sim("assist btc", HAND, "where-0 ab").out


def test_two_hands_cannot_share_a_tile(sim):
    result = sim("assist btc -o players=3 --json", HAND, "where-0 a -", "where-0 - a").json
    assert (result["impossible"], result["conflicts_with"]) == (3, [2])


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("hand 0b 1b", "is not 5 tiles"),
        ("sum-all", "is not an entry"),
        ("sum-all 3 4", "needs 1 answer"),
        ("sum-all many", "write a number"),
        ("where-5 z", "places such as cd"),
        ("where-1-2 cd", "unknown question"),
        ("cards sum", "unknown card"),
    ],
)
def test_bad_entries(entry, words, sim):
    assert words in sim("assist btc", HAND, entry).refusal
