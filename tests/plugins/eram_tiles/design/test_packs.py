import csv
import json
import re
import shutil
from itertools import pairwise

import pytest

from boards import stacks
from eram_tiles.design.packs import locking, plans
from eram_tiles.levels.locks import read_lock
from packs import HILL, write_pack
from paths import DATA

LOCK = "eram lock pack.toml --jobs 1 --json"


def boards(sim, pack="pack.toml"):
    levels = sim(f"run eram --pack {pack} --playouts 0 --jobs 1 --json").json["levels"]
    return [(level["id"], level["digest"]) for level in levels]


def test_a_board_stays_with_its_id_and_a_reroll_changes_only_its_own(sim, tmp_path):
    write_pack(tmp_path, "a", "b", "c")
    before = dict(boards(sim))
    write_pack(tmp_path, "c", "new", "a", {"id": "b", "reroll": 1})
    assert [id for id, digest in boards(sim) if before.get(id) == digest] == ["c", "a"]


def test_locking_keeps_released_boards_and_the_file_as_it_was_saved(sim, tmp_path):
    path = write_pack(tmp_path, {}, {"target": 0.8, "face_down": 3})
    path.write_bytes(b"\xef\xbb\xbf# Caf\xe9\r\n" + path.read_bytes().replace(b"\n", b"\r\n"))
    saved = path.read_bytes()
    released = ["012e30af1293fee56417cf2468a23556", "8641760388b4b5f7d2640a1be330d123"]  # as 0.1.0 dealt them
    assert boards(sim) == [(None, digest) for digest in released]
    assert sim(LOCK).json["calibrated"] == 2
    assert boards(sim) == boards(sim, "pack.lock") == [(f"hill-{digest[:6]}", digest) for digest in released]
    assert b"".join(line for line in path.read_bytes().splitlines(True) if not line.startswith(b"id =")) == saved


def test_only_edited_levels_are_made_again_and_a_stale_lock_names_them(sim, tmp_path, monkeypatch):
    write_pack(tmp_path, *"abcde")
    sim(LOCK)
    shutil.copy(tmp_path / "pack.lock", tmp_path / "old.lock")
    write_pack(tmp_path, "e", "a", "new", {"id": "b", "target": 1}, "c")
    assert "(new or edited: new, b; removed: d; moved: e)" in sim("eram export --pack pack.toml").refusal
    expected = {"added": ["new"], "removed": ["d"], "moved": ["e"], "changed": ["b"]}
    diff = sim("eram diff old.lock pack.toml --jobs 1 --json").json
    assert diff.items() >= expected.items()
    (changed,) = [each for each in diff["levels"] if each["id"] == "b"]
    assert changed["new_win_rate"] - changed["old_win_rate"] == pytest.approx(0.09, abs=0.04)
    assert sim(LOCK).json.items() >= (expected | {"calibrated": 2}).items()

    monkeypatch.setattr(plans, "aim", None)
    locked = (tmp_path / "pack.lock").read_bytes()
    assert (sim(LOCK).json["calibrated"], (tmp_path / "pack.lock").read_bytes()) == (0, locked)
    assert sim("run eram --pack pack.toml --strict").status == 0
    assert [each.id for each in read_lock(tmp_path / "pack.lock").retired] == ["b", "d"]


@pytest.mark.parametrize("files_written", [0, 1])
def test_an_interrupted_lock_loses_nothing(files_written, sim, tmp_path, monkeypatch):
    write_pack(tmp_path, "a")
    sim(LOCK)
    text, old = write_pack(tmp_path, "a", {}).read_bytes(), (tmp_path / "pack.lock").read_bytes()
    wanted, allowed = [digest for _, digest in boards(sim)], [locking.replace_file] * files_written
    with monkeypatch.context() as patch:
        patch.setattr(locking, "replace_file", lambda *given: allowed.pop()(*given) if allowed else throw())
        assert sim(LOCK).status == 130
    assert (tmp_path / "pack.toml").read_bytes() == text
    assert ((tmp_path / "pack.lock").read_bytes() == old) == (not files_written)
    sim(LOCK)
    assert [digest for _, digest in boards(sim)] == wanted
    assert read_lock(tmp_path / "pack.lock").retired == ()


def throw():
    raise KeyboardInterrupt


def test_a_tall_shape_reaches_a_high_target_and_an_impossible_one_gets_its_range(sim, tmp_path):
    (tmp_path / "tall.json").write_text(
        json.dumps([[3 * x, 3 * y, z] for x in range(4) for y in range(3) for z in range(12)])
    )
    write_pack(
        tmp_path,
        *[{"id": f"t{n}", "layout": "tall.json", "target": 0.93} for n in range(8)],
        {"id": "low", "target": 0},
    )
    (missed,) = sim(LOCK).json["missed"]
    *tall, low = sim("run eram --pack pack.toml --playouts 4000 --seed 1 --json").json["levels"]
    assert [level["win_rate"] for level in tall] == [pytest.approx(0.93, abs=0.04)] * 8
    assert (missed["id"], missed["reach"][1], low["flags"]) == ("low", 1, ["off-target"])
    assert (
        f"the deals that were tried won about {missed['reach'][0]:.0%} to 100%; a higher `reroll` may" in low["advice"]
    )


def test_a_series_follows_its_curve_and_can_grow(sim, tmp_path):
    (tmp_path / "shapes").mkdir()
    for width in range(3, 10):
        places = [[2 * x, 3 * y, z] for x in range(width) for y in range(2) for z in range(3)]
        (tmp_path / f"shapes/w{width}.json").write_text(json.dumps(places))
    series = {"id": "s", "count": 16, "shapes": "shapes", "target": [0.9, 0.6], "max_width": 7, "repeat_after": 3}
    write_pack(tmp_path, series)
    sim(LOCK)
    levels = read_lock(tmp_path / "pack.lock").levels
    assert [after.id for before, after in pairwise(levels) if after.target > before.target] == ["s-6", "s-11", "s-16"]
    assert (levels[0].target, levels[-1].target) == (0.9, 0.75)
    write_pack(tmp_path, series | {"count": 20})
    assert sim(LOCK).json["calibrated"] == 4
    names = [level.template for level in read_lock(tmp_path / "pack.lock").levels]
    assert set(names) == {"w3", "w4", "w5", "w6", "w7"}
    assert all(len(set(names[at : at + 4])) == 4 for at in range(17))
    with (tmp_path / "pack.toml").open("a") as pack:
        pack.write("reroll = { s-15 = 1 }")
    shutil.rmtree(tmp_path / "shapes")
    assert sim(LOCK).json["changed"] == ["s-15"]
    rerolled = read_lock(tmp_path / "pack.lock").levels[14]
    assert (rerolled.target, rerolled.places) == (levels[14].target, levels[14].places)


def test_undoing_an_edit_brings_the_board_back_and_an_ids_case_is_no_edit(sim, tmp_path):
    write_pack(tmp_path, "a")
    sim(LOCK)
    shipped = boards(sim)
    write_pack(tmp_path, {"id": "a", "target": 0.95})
    sim(LOCK)
    write_pack(tmp_path, "A")
    assert "new or edited: a" in sim("eram export --pack pack.toml").refusal
    assert (sim(LOCK).json["calibrated"], boards(sim, "pack.lock")) == (0, shipped)


@pytest.mark.parametrize(
    "form",
    [
        "[[levels]]{0}\nLEVEL\n\n# the second\n[rules]\n[[levels]] # two{0}\nLEVEL",
        "levels = [\n  {{{0}LEVEL}},\n  {{{0}LEVEL}}]",
    ],
)
def test_an_id_goes_at_the_head_of_its_table(form, sim, tmp_path):
    inline = form.startswith("levels")
    form = form.replace("LEVEL", 'layout = "hill.json"' + (", " if inline else "\n") + "target = 0.9")
    write_pack(tmp_path).write_text(form.format(""))
    sim(LOCK)
    written = re.sub(r'"hill-\w+"', "ID", (tmp_path / "pack.toml").read_text())
    assert written == form.format(" id = ID," if inline else "\nid = ID")


def test_a_pack_has_its_own_rules_templates_and_boards(sim, tmp_path):
    (tmp_path / "mine.json").write_text(json.dumps(stacks("AB", "AB")))
    write_pack(
        tmp_path,
        {"id": "t", "template": " Gate", "tiles": 40, "target": 0.9},
        {"setup": "mine.json"},
        top='[rules]\ntray = "pairs"',
    )
    sim(LOCK)
    levels = sim("run eram --pack pack.toml --json --log log").json["levels"]
    assert [(level["template"], level["ok"]) for level in levels] == [("gate", True), ("mine", True)]
    assert abs(levels[0]["tiles"] - 40) <= 4
    assert {json.loads(line)["options"]["tray"] for line in (tmp_path / "log").read_text().splitlines()} == {"pairs"}


@pytest.mark.parametrize(
    ("level", "words"),
    [
        ({"id": "A"}, "line 10: level 2: the id 'A' is level 1's already"),
        ({"id": "b", "rerol": 1}, "line 11: level 2: unknown key 'rerol'"),
        ({"id": "b", "layout": "gone.json"}, "line 8: level 2: gone.json: No such file"),
        ({"id": "a b"}, "line 10: level 2: id must be"),
        ({"template": "tortoise", "tiles": 40, "target": 1}, "line 8: level 2: unknown template"),
        ({"id": "s", "count": 3, "target": [1, 0.5], "shapes": "gone"}, "line 11: level 2: shapes: there is no folder"),
    ],
)
def test_a_mistake_is_told_with_its_line(level, words, sim, tmp_path):
    write_pack(tmp_path, "a", level)
    assert f"pack.toml, {words}" in sim(LOCK).refusal
    assert not (tmp_path / "pack.lock").exists()


def test_a_lock_of_format_1_opens_whole_however_it_was_saved(sim, tmp_path):
    """Never regenerate this file."""
    text = (DATA / "pack-format-1.lock").read_text()
    (tmp_path / "a.lock").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n\r\n").encode())
    assert boards(sim, "a.lock") == [(line["id"], line["digest"]) for line in map(json.loads, text.splitlines()[1:3])]
    assert sim("run eram --pack a.lock --strict").status == 0
    for old, new, words in (
        ('"format":1', '"format":2', "newer"),
        ('"down":""', '"down":"0"', "damaged"),
        ("}\n", "\n", "line 1"),
        (text.splitlines()[-1], "", "should have 3 boards"),
    ):
        (tmp_path / "a.lock").write_text(text.replace(old, new))
        assert words in sim("run eram --pack a.lock").refusal


@pytest.mark.slow
def test_a_strict_run_fails_on_a_flag_and_never_by_chance(sim):
    command = "run eram --levels 451-470 --playouts 5 --seed 1 --jobs 1 --json"
    loose, strict = sim(command), sim(f"{command} --strict")
    assert (loose.status, loose.json["summary"]["flags"]["off-target"] > 5) == (0, True)
    assert (strict.status, strict.json["summary"]["flags"]) == (0, {})
    assert sim(f"{command} --strict --tolerance 0.001 --levels 451").status == 1


@pytest.mark.slow
@pytest.mark.lengthy
def test_a_strict_run_finds_the_same_flags_from_every_seed(sim):
    def flags(seed, more):
        levels = sim(f"run eram --levels 396-420 --playouts 40 --spread --seed {seed} --jobs 1 --json {more}").json[
            "levels"
        ]
        return tuple((each["level"], flag) for each in levels for flag in each["flags"])

    assert len({flags(seed, "") for seed in range(3)}) > 1
    assert {flags(seed, "--strict") for seed in range(2)} == {((400, "spike"), (414, "spike"))}


@pytest.mark.parametrize("edit", ["removed", "reordered", "tools"])
def test_a_strict_run_fails_on_any_change_since_the_lock(edit, sim, tmp_path):
    write_pack(tmp_path, "a", "b", "c")
    sim(LOCK)
    (tmp_path / "old.lock").write_bytes((tmp_path / "pack.lock").read_bytes())
    assert sim("run eram --pack pack.toml --strict --playouts 0").status == 0
    write_pack(tmp_path, *{"removed": "ab", "reordered": "bac", "tools": "abc"}[edit])
    with (tmp_path / "pack.toml").open("a") as file:
        file.write("\n[tools]\nfirst = 1\n" * (edit == "tools"))
    result = sim("run eram --pack pack.toml --strict --playouts 0")
    assert (result.status, "Flags: 1 stale-lock" in result.out) == (1, True)
    tools = {"old": {"first": 3, "every": 5}, "new": {"first": 1, "every": 5}} if edit == "tools" else None
    assert sim("eram diff old.lock pack.toml --json").json["tools"] == tools


def test_the_csv_has_the_levels_of_the_json_and_text_stays_text(sim, tmp_path):
    (tmp_path / "=1+1.json").write_text(json.dumps(HILL))
    write_pack(tmp_path, {"id": "007", "layout": "=1+1.json"}, "b")
    for more in ("", "--bot greedy --games 50"):
        levels = sim(f"run eram --pack pack.toml --json --csv a.csv --jobs 1 {more}").json["levels"]
        rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
        assert [(row["id"], float(row["win_rate"])) for row in rows] == [
            (each["id"], each["win_rate"]) for each in levels
        ]
        assert all(each["low"] < each["win_rate"] <= each["high"] for each in levels)
        assert rows[0]["games" if more else "template"] == ("50" if more else "'=1+1")
    assert "needs --levels" in sim("run master --csv a.csv").refusal


def test_a_folder_of_shared_layouts_is_validated_past_its_bad_files(sim, tmp_path):
    cells = ["0"] * 3400
    for x, y, z in HILL:
        cells[680 * z + 34 * y + x] = "1"
    hill = [[0, [[y, [[0, 4]]] for y in (0, 2, 4)]], [1, [[1, [1, [3, 2]]], [3, [[1, 3]]]]]]
    mah = {"mah": "1.0", "boards": [{"name": "Hill", "map": hill}, {"name": "Odd", "map": [[0, [[0, 4]]]]}]}
    (folder := tmp_path / "shared").mkdir()
    (folder / "a.json").write_text(json.dumps(HILL))
    (folder / "b.LAY").write_bytes(b"Kyodai 6.0\r\nH\xfcgel \x85\r\n" + "".join(cells).encode() + b"\r\n")
    (folder / "c.mah").write_text(json.dumps(mah))
    (folder / "d.lay").write_text("Kyodai 3.0\nShort\n0101")
    assert boards_of(sim, "shared/a.json") == boards_of(sim, "shared/b.LAY") == boards_of(sim, "shared/c.mah:hill")
    result = sim("run eram --layout shared --json")
    levels = [(level["template"], level["tiles"], "".join(level["faults"])[-14:]) for level in result.json["levels"]]
    assert (result.status, levels[:3]) == (1, [("a", 18, ""), ("b", 18, ""), ("Hill", 18, "")])
    assert levels[3:] == [("Odd", 0, "ot all pair up"), ("d", 0, "f 34 are 3,400")]


def boards_of(sim, layout):
    return sim(f"run eram --layout {layout} --levels 1 --json").json["levels"][0]["digest"]
