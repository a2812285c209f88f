from array import array
from itertools import islice, pairwise
from statistics import fmean

import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

import turnloom
from boards import after, setup_of, stacks, turtle
from eram_tiles import rules
from eram_tiles.boards.board import read_setup
from eram_tiles.boards.dealing import HARDEST, Certified, deal
from eram_tiles.boards.shape import Shape
from eram_tiles.design.calibration import table_row
from eram_tiles.design.catalogue import variants_by_level
from eram_tiles.design.checks import faults
from eram_tiles.design.fingerprints import fingerprint
from eram_tiles.design.playouts import tiles_left
from eram_tiles.levels import curve
from eram_tiles.levels.recipes import CALIBRATED, TABLE, Recipe, recipe
from eram_tiles.notation import notations
from eram_tiles.options import MAX_LEVEL, Options
from paths import DATA
from turnloom import SetupError
from turnloom.rng import stream

levels = st.integers(1, 600) | st.integers(1, MAX_LEVEL)


def summary_of(level):
    board, certificate = recipe(level).certified(compiled=True)
    return f"{level} {board.digest} {turnloom.checksum(notations(certificate))[:8]}"


def win_rate(level, games=200):
    return (
        tiles_left(recipe(level).certified(compiled=True).board, games, stream("test", level), Options()).count(0)
        / games
    )


def test_released_levels_never_change():
    """Each line is a level, its board's digest and its certificate's. Never regenerate this file."""
    pinned = (DATA / "eram-levels.txt").read_text().splitlines()
    assert len(pinned) > 500
    assert [summary_of(int(line.split()[0])) for line in pinned] == pinned


def test_no_calibrated_level_ever_changes():
    assert (
        turnloom.checksum([summary_of(level) for level in range(1, CALIBRATED + 1)])
        == "04ec4ac1c6f92b0eac3ddac919d342f5"
    )


@pytest.mark.slow
def test_calibration_rebuilds_the_table():
    rows = TABLE.read_text().splitlines()[1:]
    variants = list(islice(variants_by_level(), CALIBRATED))
    assert [row.rsplit(",", 2)[0] for row in rows] == [",".join(map(str, variant)) for variant in variants]
    for level in (1, 77, 500, CALIBRATED):
        assert table_row((level, variants[level - 1])) == rows[level - 1]


def test_the_first_level_and_the_growth():
    board = recipe(1).certified().board
    assert (len(board.faces), sum(board.down)) == (16, 3)
    assert len({recipe(level).template for level in range(1, 501)}) >= 20
    assert all(136 <= len(recipe(level).shape) <= 152 for level in range(450, 600))


@given(levels, st.none() | st.integers(0, 2**53 - 1))
def test_plain_and_compiled_deals_agree_and_are_sound(level, seed):
    certified = recipe(level).certified(seed)
    assert certified == recipe(level).certified(seed, compiled=True)
    assert faults(certified, compiled=False) == []
    places = certified.board.shape.places
    assert list(places) == sorted(places, key=lambda place: place[::-1])
    assert {(max(places)[0] - x, y, z) for x, y, z in places} == set(places)


@pytest.mark.parametrize("blocking", ["strict", "classic"])
@pytest.mark.parametrize("tray", ["singles", "pairs"])
def test_a_certificate_wins_under_every_option(blocking, tray):
    state = turnloom.load("eram", level=333, blocking=blocking, tray=tray).start()
    assert after(state, *notations(recipe(333).certified().certificate)).outcome.reason == "cleared"


def test_only_deal_seed_lets_the_seed_choose_the_faces():
    def boards(**options):
        return {turnloom.load("eram", level=60, **options).start(seed).deal.board for seed in range(10)}

    assert (len(boards()), len(boards(deal="seed") - boards())) == (1, 10)
    assert {board.shape for board in boards(deal="seed")} == {recipe(60).shape}


def test_the_difficulty_curve():
    rates = {level: win_rate(level) for level in range(1, 501)}
    blocks = [fmean(rates[level] for level in range(first, first + 50)) for first in range(1, 501, 50)]
    assert fmean(rates[level] for level in range(1, 11)) >= 0.95
    assert all(easier > harder for easier, harder in pairwise(blocks))
    assert 0.25 <= blocks[-1] <= 0.40
    assert sum(abs(rate - curve.target(level) / 1000) <= 0.15 for level, rate in rates.items()) >= 495
    assert all(curve.target(hard + 1) > curve.target(hard) < curve.target(hard - 1) for hard in range(5, 600, 5))


@pytest.mark.parametrize("first", [5001, CALIBRATED + 1, MAX_LEVEL - 299])
def test_later_levels_are_distinct_and_hold_the_band(first):
    numbers = range(first, first + 300)
    assert 0.25 <= fmean(win_rate(level, 30) for level in numbers) <= 0.40
    assert len({fingerprint(recipe(level).certified(compiled=True).board) for level in numbers}) == 300


def test_an_unclearable_shape_is_never_dealt():
    with pytest.raises(SetupError, match="cannot be cleared in pairs"):
        deal(read_setup(stacks("AAA", "A")).shape, 0, 8, stream(1))


@pytest.mark.parametrize("hardness", [0, 8, HARDEST])
def test_a_shape_with_no_slack_is_always_dealt(hardness):
    shape = read_setup(stacks("A" * 40, *["A"] * 40)).shape
    assert all(not faults(deal(shape, 0, hardness, stream(seed), compiled=True)) for seed in range(50))


def spoil(certified, fault):
    board, moves = certified
    spoiled = {
        "odd number": (evolve(board, faces=bytes([board.faces[0] % 44 + 1]) + board.faces[1:]), moves),
        "AR1_045": (evolve(board, faces=board.faces.replace(board.faces[:1], bytes([45]))), moves),
        "move 1, ": (board, moves[::-1]),
        "does not clear": (board, moves[:-1]),
        "take": (board, array("q", [rules.pack(rules.TAKE, 15, 15)])),
    }
    return Certified(*spoiled[fault])


@pytest.mark.parametrize("fault", ["odd number", "AR1_045", "move 1, ", "does not clear", "take"])
def test_validation_fails_on_a_spoiled_level(fault, sim, monkeypatch, tmp_path):
    sound = Recipe.certified

    def certified(self, *arguments, **options):
        made = sound(self, *arguments, **options)
        return spoil(made, fault) if self.level == 1 else made

    monkeypatch.setattr(Recipe, "certified", certified)
    result = sim("run eram --levels 1-3 --json --log a.jsonl")
    assert (result.status, result.json["failed"]) == (1, 1)
    assert [level["ok"] for level in result.json["levels"]] == [False, True, True]
    assert fault in " ".join(result.json["levels"][0]["faults"])
    assert len((tmp_path / "a.jsonl").read_text().splitlines()) == 2
    assert "1 of 3 boards invalid" in sim("run eram --levels 1-3").out


def test_validation_fails_on_a_template_that_overlaps(sim, monkeypatch):
    monkeypatch.setattr("eram_tiles.design.sources.recipe", lambda level: Shape(((0, 0, 0), (1, 0, 0))))
    result = sim("run eram --levels 1 --json")
    assert result.status == 1
    assert "overlap" in result.json["levels"][0]["faults"][0]


def test_validation_flags_duplicates_and_levels_off_target(sim, monkeypatch):
    monkeypatch.setattr("eram_tiles.design.sources.recipe", lambda level: evolve(recipe(1), target=1100 - 100 * level))
    result = sim("run eram --levels 1-3 --json")
    assert result.status == 0
    assert [level["flags"] for level in result.json["levels"]] == [
        [],
        ["duplicate"],
        ["off-target", "duplicate"],
    ]
    assert "the same board as level 1; wins 100%, target 80%" in sim("run eram --levels 1-3").out


@pytest.mark.parametrize("move", [lambda x, y: (-x, y), lambda x, y: (x + 7, -y), lambda x, y: (-y, x)])
def test_mirrored_and_relabelled_boards_are_alike(move):
    places, faces = turtle()["positions"], [face + 1 for face in turtle()["deals"][0]["faces"]]
    original = fingerprint(read_setup(setup_of(places, faces)))
    moved = [(*move(x, y), z) for x, y, z in places]
    assert fingerprint(read_setup(setup_of(moved[::-1], [50 - face for face in faces[::-1]]))) == original
    assert fingerprint(read_setup(setup_of(moved, [faces[1], faces[0], *faces[2:]]))) != original
