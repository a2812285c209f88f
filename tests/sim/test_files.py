"""No command harms a file."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

import turnloom
from eram_tiles.progress import Profile

RUN = "run master --bot random --games 5 --seed 1 --jobs 1"
SAVED = turnloom.record(turnloom.load("master").start(7)).to_json()


@pytest.mark.parametrize("command", [RUN, RUN.replace("--seed 1", ""), "run eram --levels 1 --playouts 0"])
@pytest.mark.parametrize("text", [SAVED, SAVED[:-9], '{"format":1,"game":"btc","moves":["pass",]}'])
def test_a_saved_game_with_no_newline_is_not_taken_for_a_cut_off_line(command, text, sim):
    Path("saved.json").write_text(text)
    assert "cannot resume" in sim(f"{command} --log saved.json --resume").refusal
    assert Path("saved.json").read_text() == text


def test_a_runs_own_last_line_may_lack_its_newline(sim):
    sim(f"{RUN} --log a")
    whole = Path("a").read_text()
    Path("a").write_text("\n".join(whole.splitlines()[:2]))
    assert (sim(f"{RUN} --log a --resume").status, Path("a").read_text()) == (0, whole)


@pytest.mark.parametrize("second", [f"{RUN} --resume", f"{RUN} --force", "play master --force", "run eram --force"])
@pytest.mark.slow
def test_a_second_writer_is_refused(second, sim, tmp_path):
    Path("waits.py").write_text(
        "import pathlib, time\nclass Bot:\n    def act(self, view):\n        print('playing')\n"
        "        while not pathlib.Path('go').exists(): time.sleep(0.01)\n        return view.actions[-1]\n"
    )
    command = [sys.executable, "-m", "turnloom_sim", *RUN.replace("random", "waits.py:Bot").split(), "--log=g"]
    with subprocess.Popen([*command, "--resume"], stderr=subprocess.PIPE, stdout=subprocess.DEVNULL) as first:
        next(line for line in first.stderr if b"playing" in line)
        refused = sim(f"{second} --log {tmp_path}/g")
        Path("go").touch()
        first.communicate()
    assert "another program is writing" in refused.refusal
    assert (sim("verify g --json").json["games"], list(Path().glob(".*"))) == (5, [])


@pytest.mark.parametrize(
    "command",
    [
        "run master --bot ismcts,iterations=0",
        "run master --bot ismcts,iterations=0 --isolate",
        "tournament master --bot random --bot consistent --bot knuth,opening=1",
        "compare master random absent.py:Bot",
        "play duel --bot ismcts,iterations=0",
    ],
)
@pytest.mark.slow
def test_a_run_that_is_refused_leaves_the_old_log(command, sim):
    Path("keep").write_text("precious")
    assert sim(f"{command} --log keep --force").refusal
    assert sim(f"{command} --log new").refusal
    assert (Path("keep").read_text(), Path("new").exists()) == ("precious", False)


@pytest.mark.parametrize(
    ("command", "victim"),
    [
        ("run eram --layout l.json --force --log", "l.json"),
        ("run eram --layout l.json --force --log", "link"),
        ("run eram --layout l.json --html", "hard.html"),
        ("run eram --layout m.map:a --force --log", "m.map"),
        ("run eram --pack p.toml --force --log", "l.json"),
        ("run eram --pack p.toml --force --log", "p.toml"),
        ("play eram --layout l.json --force --log", "l.json"),
        ("tournament eram --layout l.json --force --log", "./l.json"),
        ("run eram --bot bot.py:RandomAgent --force --log", "bot.py"),
        ("run eram --bot bot.py:RandomAgent,weights=l.json --force --log", "l.json"),
        ("run eram --bot cmd:./bot.sh --force --log", "bot.sh"),
        ("run eram --force --log", "profile.db"),
        ("replay hard.html --html", "hard.html"),
    ],
)
def test_no_output_replaces_an_input_a_bot_or_a_profile(command, victim, sim):
    Path("l.json").write_text("[[0,0,0],[2,0,0]]")
    Path("m.map").write_text('<map name="a"><row left="0" right="1"/></map>')
    Path("p.toml").write_text('[[levels]]\nlayout = "l.json"\ntarget = 1')
    Path("bot.py").write_text("from turnloom.engine.policies import RandomAgent")
    Path("bot.sh").write_text("#!/bin/sh")
    Path("link").symlink_to("l.json"), Path("hard.html").hardlink_to("l.json"), Profile("profile.db").close()
    before = Path(victim).read_bytes()
    assert "choose another name" in sim(command, victim).refusal
    assert Path(victim).read_bytes() == before


def test_a_played_move_is_synced_before_the_rename_and_its_folder_after(sim, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda file: synced.append((os.fstat(file).st_ino, Path("g").exists())))
    monkeypatch.setattr(sys, "stdin", Path(os.devnull).open())  # noqa: SIM115
    sim("play master --log g")
    assert synced == [(Path("g").stat().st_ino, False), (Path().stat().st_ino, True)]


def test_a_profiles_commits_survive_a_power_cut():
    with Profile() as profile, profile._database.transaction() as connection:
        assert [connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("synchronous", "fullfsync")] == [3, 1]


@pytest.mark.parametrize(
    "command",
    [
        "run eram --levels 1-2 --playouts 0 --csv",
        "tournament pig --games 1 --bot random --bot ismcts,iterations=1,engine=python --html",
    ],
)
def test_a_report_that_fails_to_be_written_leaves_the_old_one(command, sim, tmp_path, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (old := tmp_path / f"report.{command.rpartition('-')[2]}").write_text("the old report")
    monkeypatch.setattr("turnloom_sim.files.sync", fail)
    assert f"{old.name}: No space left" in sim(command, old.name, "--jobs=1").refusal
    assert (old.read_text(), list(tmp_path.iterdir())) == ("the old report", [old])
