import gzip
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import turnloom

PLAY = "run eram --levels 1-3,90 --games 10 --bot greedy -o deal=seed --seed 5"
VALIDATE = "run eram --levels 1-40 --playouts 10 --seed 5"


def text_of(path):
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def test_the_main_job_ends_in_one_screen(sim):
    result = sim("run eram --levels 1-500 --seed 1")
    assert result.status == 0
    assert "All 500 boards are valid" in result.out
    assert len(result.out.splitlines()) <= 24
    assert max(map(len, result.out.splitlines())) <= 80


def test_validation_as_json_with_certificates(sim):
    data = sim("run eram --levels 9,1-2,2 --playouts 0 --json --log a.jsonl").json
    assert [level["level"] for level in data["levels"]] == [1, 2, 9]
    first = data["levels"][0]
    assert (first["ok"], first["tiles"], first["face_down"], first["win_rate"], first["target"]) == (
        True,
        16,
        3,
        None,
        1,
    )
    records = sim("replay a.jsonl --json").lines
    lengths = [len(record["steps"]) for record in records]
    assert (data["games"], data["moves"], data["longest"], data["failed"]) == (
        3,
        sum(lengths),
        max(lengths),
        0,
    )
    assert {record["outcome"]["reason"] for record in records} == {"cleared"}


@pytest.mark.parametrize("command", [PLAY, VALIDATE])
def test_the_same_seed_gives_the_same_bytes_for_any_jobs(command, sim, tmp_path):
    one, two = sim(f"{command} --json --jobs 1 --log a"), sim(f"{command} --json --jobs 2 --log b.gz")
    assert one.json == two.json
    assert text_of(tmp_path / "a") == text_of(tmp_path / "b.gz")
    assert sim("verify a b.gz --json").json["games"] == 80


def test_a_drawn_seed_is_printed_and_repeats_the_run(sim, tmp_path):
    seed = sim("run eram --bot random --jobs 1 --log a").out.split("seed ")[1].split()[0]
    sim(f"run eram --bot random --jobs 1 --log b --seed {seed}")
    assert text_of(tmp_path / "a") == text_of(tmp_path / "b")


@pytest.mark.parametrize("command", [PLAY, VALIDATE])
@pytest.mark.parametrize("name", ["log.jsonl", "log.gz"])
@pytest.mark.parametrize("share", [0, 0.001, 0.5, 0.9999, 1])
def test_a_log_cut_anywhere_resumes_to_the_same_file(command, name, share, sim, tmp_path):
    log, command = tmp_path / name, f"{command} --json --jobs 1 --log {name}"
    whole, expected = sim(command).json, text_of(log)
    log.write_bytes(log.read_bytes()[: int(share * log.stat().st_size)])
    assert sim(f"{command.replace('--seed 5', '') if share > 0.1 else command} --resume").json == whole
    assert text_of(log) == expected


@pytest.mark.parametrize(
    ("first", "second", "words"),
    [
        (PLAY, PLAY.replace("seed 5", "seed 6"), "line 1: its `run`"),
        (PLAY, PLAY.replace("greedy", "random"), "line 1: its `agents`"),
        (PLAY, PLAY.replace("games 10", "games 11"), "line 11: its `options`"),
        (PLAY, PLAY.replace(",90", ""), "line 31: this run has fewer games"),
        (PLAY, VALIDATE, "line 1: it is not the line"),
        (VALIDATE, VALIDATE.replace("40", "30"), "line 31: this run has fewer levels"),
    ],
)
def test_another_runs_log_is_left_alone(first, second, words, sim, tmp_path):
    sim(f"{first} --jobs 1 --log a")
    (tmp_path / "a").write_bytes(kept := (tmp_path / "a").read_bytes()[:-9])
    assert words in sim(f"{second} --jobs 1 --log a --resume").refusal
    assert (tmp_path / "a").read_bytes() == kept


def test_a_file_is_replaced_only_by_force_and_only_by_a_run_that_can_start(sim, tmp_path):
    (tmp_path / "a").write_text("precious")
    assert "exists" in sim(f"{PLAY} --log a").refusal
    assert "exists" in sim(f"{VALIDATE} --html a").refusal
    assert "cannot resume" in sim(f"{PLAY} --log a --resume").refusal
    assert "unknown bot" in sim("run eram --bot nobody --log a --force").refusal
    assert (tmp_path / "a").read_text() == "precious"
    assert sim(f"{PLAY} --jobs 1 --log a --force").status == sim("verify a").status == 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("eram --levels 5-1", "reversed"),
        ("eram --levels 0-3", "no level 0"),
        ("eram --levels 1..3", "such as 1-5,9"),
        ("eram --levels 1-1000000001", "from 1 to 1,000,000,000"),
        ("chess", "unknown game 'chess'"),
        ("eram -o colour=red", "unknown option 'colour'"),
        ("eram -o undos", "KEY=VALUE"),
        ("eram -o undos=1.5", "whole number"),
        ("eram -o level=2 --levels 3", "not both"),
        ("eram --seed -1", "seed must be"),
        ("eram --games 3", "needs --bot"),
        ("eram --bot greedy --bot random", "1 seat"),
        ("eram --bot greedy --playouts 3", "without --bot"),
        ("btc --bot best,effort=-1 --jobs 1", "bot best,effort=-1: effort must be"),
        ("master --bot knuth,opening=123 --jobs 2", "the opening 123 does not fit"),
        ("eram --resume", "needs --log"),
        ("eram --log missing/a", "cannot write missing/a"),
        ("eram --html missing/a.html", "cannot write"),
        ("eram --levels 1-5001 --html a.html", "at most 5,000"),
        ("eram --layout a.json --pack b.toml", "only one of"),
    ],
)
def test_wrong_usage_gets_one_sentence(arguments, words, sim):
    assert words in sim(f"run {arguments}").refusal


BOTS = """
import time
class Noisy:
    def act(self, observation):
        print("thinking")
        raise ValueError("[red]\\x1b[2J")
class Stillborn:
    def __init__(self): raise KeyError("book")
    def act(self, observation): pass
class Slow:
    def __init__(self, rng): self.rng = rng; time.sleep(0.01)
    def act(self, observation): return self.rng.choice(observation.actions)
"""


@pytest.mark.parametrize(("bot", "cause"), [("Noisy", "ValueError: [red]\\x1b[2J"), ("Stillborn", "KeyError")])
@pytest.mark.slow
def test_a_failing_bot_forfeits_and_the_log_still_verifies(bot, cause, sim, tmp_path):
    (tmp_path / "bots.py").write_text(BOTS)
    command = f"run eram --bot {tmp_path / 'bots.py'}:{bot} --games 3 --jobs 1"
    result = sim(f"{command} --json --log a")
    assert (result.status, result.json["failed"], sim("verify a").status) == (1, 3, 0)
    assert cause in sim(command).out


def launch(tmp_path, command):
    (tmp_path / "bots.py").write_text(BOTS)
    arguments = [sys.executable, "-m", "turnloom_sim", *command.split()]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(arguments, cwd=tmp_path, text=True, start_new_session=True, **pipes)


@pytest.mark.skipif(os.name != "posix", reason="it sends POSIX signals")
@pytest.mark.parametrize("stop", ["interrupt", "kill"])
@pytest.mark.slow
def test_a_stopped_run_leaves_no_worker_and_resumes(stop, tmp_path):
    command, log = "run eram --bot bots.py:Slow --games 250 --jobs 2 --seed 1 --log", tmp_path / "a"
    run = launch(tmp_path, f"{command} a")
    while not (log.exists() and log.stat().st_size) and run.poll() is None:
        time.sleep(0.01)
    os.killpg(run.pid, signal.SIGINT) if stop == "interrupt" else run.kill()
    _, errors = run.communicate(timeout=60)  # a worker that lived on would hold the pipes open
    assert "Traceback" not in errors
    assert stop == "kill" or (run.returncode == 130 and "--resume" in errors)
    assert 0 < len([turnloom.verify(line.text) for line in turnloom.read_log(log) if line.whole]) < 250
    for each in (launch(tmp_path, f"{command} a --resume"), launch(tmp_path, f"{command} b")):
        each.communicate(timeout=60)
    assert log.read_bytes() == (tmp_path / "b").read_bytes()


def test_a_closed_pipe_is_quiet(tmp_path):
    run = launch(tmp_path, "eram export")
    run.stdout.close()
    assert "Error" not in run.stderr.read()
    run.wait(timeout=60)


def test_logging_never_reaches_standard_output():
    script = """
import contextlib, sys
from turnloom.events import log
with contextlib.redirect_stdout(sys.stderr):  # as while a bot plays
    log().info("during")
log().info("after")
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.stdout, result.stderr.split()[-1]) == ("", "after")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="it needs a device that is always full")
@pytest.mark.parametrize("command", ["run master --bot random --jobs 1 --force --log", "run eram --levels 1 --html"])
def test_a_full_disk_names_the_file(command, sim, tmp_path):
    (tmp_path / "out.html").symlink_to("/dev/full")
    assert "out.html: No space left" in sim(command, "out.html").refusal


@pytest.mark.skipif(os.name != "posix", reason="it needs a POSIX shell")
@pytest.mark.parametrize("command", ["games >&-", "play master <&-", "eram export | true", "games 2>&-"])
@pytest.mark.slow
def test_a_closed_stream_gives_no_traceback(command):
    done = subprocess.run(f"{sys.executable} -m turnloom_sim {command}", shell=True, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
