import io
import json
from collections import Counter
from contextlib import nullcontext
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

import turnloom
from boards import after, can_be_won, rule_options, setup_of, setups, stacks, start, turtle
from eram_tiles.boards.dealing import NEUTRAL, deal
from eram_tiles.design import peeling
from eram_tiles.design.layouts import read_layout
from eram_tiles.notation import notations
from paths import DATA
from turnloom.rng import stream

PLACES = ((0, 0, 0), (2, 0, 0), (5, 1, 0), (1, 0, 1))
KMAHJONGG = """kmahjongg-layout-v1.1
# by \u00c5
w8
h3
d2
1212....
4343.12.
.....33.
# top
.12.....
.43.....
........
"""
GNOME = """<?xml version="1.0"?><!-- a comment -->
<mahjongg>
  <map name="Small hill"><layer z="1"><tile x="0.5" y="0"/></layer>
    <row y="0" left="0" right="1"/><column x="2.5" top="0.5" bottom="0.5" z="0"/></map>
</mahjongg>
"""
TWO_MAPS = GNOME + '<mahjongg><map name="Slab"><block left="0" right="1" top="0" bottom="2"/></map></mahjongg>'
SAMPLES = {"a.json": json.dumps(PLACES[::-1], indent=1), "a.layout": KMAHJONGG, "a.map": GNOME}


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "\n" + text.replace("\n", "  \n\n"),
    ],
)
def test_every_format_as_people_save_it(name, saved, tmp_path):
    (tmp_path / name.upper()).write_bytes(saved(SAMPLES[name]).encode())
    assert read_layout(name.upper(), tmp_path)[1].places == PLACES


def test_kmahjongg_1_0_has_a_fixed_size(tmp_path):
    rows = ["." * 32] * 80
    rows[0] = rows[17] = "1".ljust(32, ".")
    rows[1] = "....1...1".ljust(32, ".")
    (tmp_path / "old.layout").write_text("\n".join(["kmahjongg-layout-v1.0", *rows]))
    assert read_layout("old.layout", tmp_path)[1].places == ((0, 0, 0), (4, 1, 0), (8, 1, 0), (0, 1, 1))


def test_a_map_is_picked_by_name(tmp_path):
    (tmp_path / "two.map").write_text(TWO_MAPS)
    assert read_layout("two.map:small HILL", tmp_path)[0] == "Small hill"
    assert len(read_layout("two.map:Slab", tmp_path)[1]) == 6


@pytest.mark.parametrize(
    ("source", "text", "words"),
    [
        ("a.json", json.dumps(PLACES[:3]), "3 tiles, an odd number"),
        ("a.json", "[[0,0,0],[1,1,0]]", "tiles 0 and 1 overlap"),
        ("a.json", "[[0,0,0],[2.5,0,0]]", "tile 1 must be [x, y, z]"),
        ("a.json", "[[0,0,0],\n[2,0,0],]", "not JSON at line 2"),
        ("a.json", "[]", "not 0"),
        ("a.json", "[\0]\0", "not UTF-8"),
        ("a.json", " " * 2**21, "longer than the limit"),
        ("a.txt", "[]", "must end in"),
        ("a.layout", "", "must begin with"),
        ("a.layout", KMAHJONGG.replace("1212....", "1212"), "line 6 is 4 characters wide"),
        ("a.layout", KMAHJONGG.replace("........\n", ""), "5 rows, but 2 layers of 3"),
        ("a.map", TWO_MAPS, "FILE:NAME: 'Small hill', 'Slab'"),
        ("a.map:Hill", TWO_MAPS, "unknown map 'hill'"),
        ("a.map", GNOME.replace('"0.5"', '"nan"'), "line 3: x must be a multiple of 0.5"),
        ("a.map", GNOME.replace("<row", "<rwo"), "line 4: unknown element 'rwo'"),
        ("a.map", GNOME.replace("</map>", ""), "line 5 is not XML"),
        ("a.map", '<map><block right="4000" bottom="4000"/></map>', "at most 1,000 tiles"),
        ("a.map", '<!DOCTYPE a [<!ENTITY b "c">]><map name="&b;"/>', "not XML"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_layout_is_refused_before_any_log_is_made(source, text, words, sim, tmp_path):
    name = source.partition(":")[0]
    (tmp_path / name).write_text(text, encoding="utf-8")
    refusal = sim(f"run eram --log out.jsonl --layout {source}").refusal
    assert f"{name}: " in refusal
    assert words in refusal
    assert not (tmp_path / "out.jsonl").exists()


@pytest.fixture
def turtle_file(tmp_path):
    (tmp_path / "turtle.json").write_text(json.dumps(turtle()["positions"]))


def test_a_layout_is_dealt_by_level_in_fours_with_certificates(sim, tmp_path, turtle_file):
    one, other = (sim(f"run eram --layout turtle.json --levels 1-5 --json --log {log}").json for log in "ab")
    digests = [level["digest"] for level in one["levels"]]
    assert digests == [level["digest"] for level in other["levels"]]
    assert (len(set(digests)), one["failed"], one["levels"][0]["target"]) == (5, 0, None)
    for line in turnloom.read_log(tmp_path / "a"):
        state = turnloom.resume(line.text)
        assert (state.outcome.reason, set(Counter(state.faces).values())) == ("cleared", {4})

    sim("run eram --layout turtle.json --levels 1-5 --bot greedy --jobs 1 --log c")
    assert [turnloom.resume(line.text).deal.digest for line in turnloom.read_log(tmp_path / "c")] == digests


def test_a_hand_made_board_is_checked_by_the_solver(sim, tmp_path):
    (tmp_path / "board.json").write_text(json.dumps(setup_of([(0, 0, 0), (0, 0, 1)], [45, 45], down=[0])))
    assert sim("run eram --setup board.json --log a").status == 0
    assert turnloom.verify((tmp_path / "a").read_text()).moves == ("take 1", "flip 0", "take 0")
    lost = sim("run eram --setup board.json -o tray=pairs")
    assert lost.status == 1
    assert "cannot be won" in lost.out
    assert "is one board" in sim("run eram --setup board.json --levels 1-2").refusal
    (tmp_path / "board.json").write_text(json.dumps(stacks("AB")))
    assert "board.json: impossible board: AR1_001" in sim("run eram --setup board.json").refusal


PACK = """[[levels]]
layout = "../turtle.json"
target = 0.8
[[levels]]
layout = "../turtle.json"
target = 0.2
face_down = 9
"""


def test_a_pack_is_calibrated_to_its_targets(sim, tmp_path, turtle_file):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "pack.toml").write_text("\ufeff" + PACK, encoding="utf-8")
    levels = sim("run eram --pack mine/pack.toml --playouts 2000 --seed 1 --jobs 1 --json").json["levels"]
    assert [(level["target"], level["face_down"], level["flags"]) for level in levels] == [
        (0.8, 0, []),
        (0.2, 9, []),
    ]
    assert all(abs(level["win_rate"] - level["target"]) < 0.06 for level in levels)
    exported = sim("eram export --pack mine/pack.toml").json["levels"]
    assert [level["digest"] for level in exported] == [level["digest"] for level in levels]
    assert "ends at level 2" in sim("run eram --pack mine/pack.toml --levels 3").refusal


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("0.2", "20", "level 2: target is a win rate from 0 to 1, not 20"),
        ("= 9", "= 145", "level 2: face_down must be from 0 to 144"),
        ("target = 0.8", "", "level 1: target is missing"),
        ("target = 0.8", "target = ", "line 3"),
        ("turtle", "\\u0000", "null byte"),
        ("turtle", "absent", "absent.json: No such file"),
        ("[[levels]]", "[[level]]", "unknown key 'level'"),
    ],
)
def test_a_bad_pack(old, new, words, sim, tmp_path, turtle_file):
    (tmp_path / "pack.toml").write_text(PACK.replace("../", "").replace(old, new))
    assert words in sim("run eram --pack pack.toml").refusal


def test_exported_levels_are_the_games_own(sim, tmp_path):
    levels = sim("eram export --levels 1-2,20000").json["levels"]
    assert [level["level"] for level in levels] == [1, 2, 20_000]
    for level in levels:
        state = turnloom.load("eram", level=level["level"]).start()
        assert (state.deal.setup["tiles"], state.deal.digest) == (level["tiles"], level["digest"])
        assert after(state, *level["certificate"]).outcome.reason == "cleared"
    (tmp_path / "one.json").write_text(sim("eram export --levels 1").out)
    assert sim("run eram --setup one.json --json").json["levels"][0]["digest"] == levels[0]["digest"]


def test_a_shape_with_very_few_solutions_is_dealt_at_every_level(sim):
    assert sim("run eram --playouts 0 --json --layout", DATA / "tight-layout.json").json["failed"] == 0


@pytest.mark.parametrize("part", ["a", ' "a.\\"" ', "'a'"])
def test_a_pack_with_an_endless_key_is_refused_before_it_is_parsed(part, sim, tmp_path):
    (tmp_path / "pack.toml").write_text(".".join([part] * 50_000) + " = 1")
    assert "more than 20 dotted parts" in sim("run eram --pack pack.toml").refusal


def test_a_layout_can_be_played_and_bots_ranked_on_it(sim, tmp_path, monkeypatch):
    (tmp_path / "two.json").write_text("[[0, 0, 0], [4, 0, 0]]")
    monkeypatch.setattr("sys.stdin", io.StringIO("0 1\n"))
    assert "You win" in sim("play eram --layout two.json").out
    command = "tournament eram --bot greedy --bot random --games 3 --jobs 1 --json"
    assert sim(f"{command} --layout two.json").json["longest"] <= 2
    assert "level 300" in sim(command).json["title"]


TOWER = [[0, 0, 0], [2, 0, 0], [0, 2, 0], [2, 2, 0], [1, 1, 1], [1, 1, 2]]
BRIDGE = [[0, 0, 1], [0, 2, 1], [0, 4, 1], [0, 2, 0]]


@pytest.mark.parametrize(
    ("places", "options", "needs"),
    [
        (TOWER, "", "tray=singles"),
        (BRIDGE, "", "tray=singles"),
        (BRIDGE, "-o blocking=classic", "blocking=classic"),
        (BRIDGE, "-o blocking=classic -o tray=pairs", "blocking=classic"),
    ],
)
@pytest.mark.slow
def test_a_shape_is_dealt_under_the_options_that_can_clear_it_which_are_named(places, options, needs, sim, tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(places))
    (tmp_path / "p.toml").write_text('[[levels]]\nlayout = "a.json"\ntarget = 1\nface_down = 3')
    for source in ("--layout a.json --levels 1-9", "--pack p.toml"):
        data = sim(f"run eram {source} {options} --json --jobs 1 --log log --force").json
        assert {(level["ok"], *level["needs"]) for level in data["levels"]} == {(True, needs)}
        assert {line["outcome"]["reason"] for line in sim("replay log --json").lines} == {"cleared"}
    assert f"{needs} is needed" in sim(f"run eram --layout a.json --levels 1 {options}").out


@pytest.mark.parametrize(
    ("places", "words"), [(TOWER, "needs -o tray=singles"), (BRIDGE, "needs -o blocking=classic or")]
)
def test_a_shape_that_the_options_cannot_clear_is_refused_with_those_that_can(places, words, sim, tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(places))
    assert words in sim("run eram --layout a.json -o tray=pairs").refusal


@given(setups(most=10), rule_options, st.booleans())
def test_a_shape_is_dealt_exactly_when_some_board_on_it_can_be_won(setup, options, unlucky):
    alike = start({"tiles": [tile | {"face": "AR1_001"} for tile in setup["tiles"]]}, **options)
    shape, chosen = alike.deal.board.shape, alike.game.options
    peeling._in_pairs.cache_clear()
    with mock.patch.object(peeling, "peel", lambda *_: 0) if unlucky else nullcontext():
        try:
            found = peeling.peeling_for(shape, chosen)
        except turnloom.SetupError:
            assert not can_be_won(alike)
            return
        finally:
            peeling._in_pairs.cache_clear()
    board, certificate = deal(shape, 2, NEUTRAL, stream(1), found)
    assert start(board.setup, *notations(certificate), **options).outcome.reason == "cleared"
