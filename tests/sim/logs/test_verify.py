import gzip
import json
import os
import subprocess
import sys

import pytest

from boards import setup_of
from paths import DATA

LINES = (DATA / "eram-format-1.jsonl").read_text().splitlines()


def places(result):
    return [(each["file"], each["line"], each["move"], each["reason"]) for each in result.json["failures"]]


@pytest.mark.parametrize("padding", [0, 1500], ids=["plain", "compiled"])
@pytest.mark.parametrize("jobs", [1, 2])
def test_bad_lines_are_placed_and_the_rest_still_checked(padding, jobs, sim, tmp_path):
    edited = json.loads(LINES[0])
    edited["moves"][2] = "take 999"
    lines = [
        LINES[0],
        json.dumps(edited),
        "",
        '{"level": "info"}',
        "x" * (padding * 1000 or 9),
        *LINES,
        LINES[1][:50],
    ]
    (tmp_path / "a").write_bytes("\n".join(lines).encode().replace(b"xxxx", b"\xff\xfexx", 1))
    result = sim(f"verify a --json --jobs {jobs}")
    assert (result.status, result.json["games"], result.json["failed"]) == (1, len(lines) - 1, 4)
    assert places(result) == [
        ("a", 2, 3, "no-such-tile"),
        ("a", 4, None, "bad-record"),
        ("a", 5, None, "line-too-long" if padding else "bad-json"),
        ("a", len(lines), None, "bad-json"),
    ]
    assert "a:2: move 3: 'take 999' is refused" in sim("verify a").out


def test_a_log_as_people_save_it(sim, tmp_path):
    text = "\ufeff" + " \r\n\r\n".join(LINES) + "\r\n\ufeff" + LINES[0]
    (tmp_path / "a").write_bytes(text.encode())
    (tmp_path / "B.GZ").write_bytes(gzip.compress(text.encode()))
    result = sim("verify a B.GZ --json")
    assert (result.status, result.json["games"]) == (0, 2 * len(LINES) + 2)


@pytest.mark.parametrize("kept", [1, 2, 99])
def test_a_cut_off_gzip_file_fails_at_the_cut(kept, sim, tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(f"{LINES[0]}\n".encode()) + gzip.compress(LINES[1].encode())[:kept])
    assert places(sim("verify a.gz --json")) == [("a.gz", 2, None, "bad-json")]


@pytest.mark.parametrize("command", ["verify", "replay", "eram solve"])
@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("blank", "blank is empty"),
        ("absent", "cannot read absent"),
        (".", "cannot read ."),
        ("a.gz", "Not a gzipped"),
    ],
)
def test_an_unreadable_log_gets_one_sentence(command, name, words, sim, tmp_path):
    (tmp_path / "blank").write_text("\ufeff\n  \n", encoding="utf-8")
    (tmp_path / "a.gz").write_text(LINES[0])
    assert words in sim(f"{command} {name}").refusal


def test_replay_shows_the_steps_up_to_a_refused_move_and_goes_on(sim, tmp_path):
    bad = {"format": 1, "game": "eram", "agents": ["\x1b[2J"], "moves": ["flip 13", "flip 13"]}
    (tmp_path / "a").write_text(f"{json.dumps(bad)}\n{LINES[0]}\n")
    result = sim("replay a --json")
    assert (result.status, [len(line["steps"]) > 1 for line in result.lines]) == (1, [False, True])
    assert len(result.lines[0]["setup"]["tiles"]) == 16
    text = sim("replay a").out
    assert "    1  flip 13  left=16 tray=[] last_slot=false face=AR1_" in text
    assert "FAILED: move 2" in text
    assert "\x1b" not in text
    assert sim("replay a --line 2").status == 0
    assert "no record on line 9" in sim("replay a --line 9").refusal


def test_a_terminal_that_lacks_a_character_still_gets_the_message(tmp_path):
    (tmp_path / "a").write_text('{"format":1,"game":"\\u30a8","moves":[]}')
    command, narrow = [sys.executable, "-m", "turnloom_sim", "verify", "a"], {"PYTHONIOENCODING": "ascii"}
    result = subprocess.run(command, cwd=tmp_path, env=os.environ | narrow, capture_output=True, text=True)
    assert "unknown game '\\u30a8'" in result.stdout


@pytest.mark.parametrize("command", ["verify", "replay", "eram solve"])
def test_a_line_that_takes_too_much_work_is_refused_unless_the_limit_is_lifted(command, sim, tmp_path):
    record = {"format": 1, "game": "eram", "options": {"shuffles": 9, "tray": "pairs"}, "moves": ["shuffle"] * 9}
    (tmp_path / "a").write_text(json.dumps(record))
    assert "too-much-work" in sim(f"{command} a --json --max-work 20000").out
    assert sim(f"{command} a --max-work 0").status == sim(f"{command} a").status == 0


def test_endless_shuffles_of_the_largest_board_are_refused_early_by_default(sim, tmp_path):
    setup = setup_of([(tile % 40 * 4, tile // 40 * 4, 0) for tile in range(1000)], [1] * 1000)
    options = {"shuffles": 10_000, "tray": "pairs"}
    record = {"format": 1, "game": "eram", "options": options, "setup": setup, "moves": ["shuffle"] * 10_000}
    (tmp_path / "a").write_text(json.dumps(record))
    ((_, _, move, reason),) = places(sim("verify a --json"))
    assert (reason, move < 100) == ("too-much-work", True)
