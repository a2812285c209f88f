import os
import shlex
import shutil
import signal
import subprocess
import sys

import pytest
from attrs import evolve

import turnloom
from paths import ROOT
from turnloom.errors import BotFault
from turnloom_sim.bots.names import command_of

BOT = """
import gc, os, sys, turnloom
class Bot:
    def __init__(self, rng, fault=None):
        self.rng, self.fault = rng, fault if rng.random() < 0.4 else None
    def act(self, observation):
        print("thinking")
        while self.fault == "spin": pass
        if self.fault == "exit": os._exit(3)
        if self.fault == "raise": raise KeyError("k")
        if self.fault == "read": input()
        faults = {"illegal": 9, "nonsense": None, "text": "centre"}
        return faults.get(self.fault, self.rng.choice(observation.actions))
"""
PYTHON = f"cmd:{shlex.quote(sys.executable)} -c "


@pytest.fixture(autouse=True)
def bots(tmp_path):
    (tmp_path / "mine.py").write_text(BOT)


def records(path):
    return [turnloom.verify(line.text) for line in turnloom.read_log(path)]


@pytest.mark.parametrize(("game", "bot"), [("eram", "best"), ("duel", "consistent"), ("btc", "mine.py:Bot")])
@pytest.mark.slow
def test_isolation_changes_no_byte_of_the_log(game, bot, sim, tmp_path):
    command = f"run {game} --bot {bot.replace('mine', str(tmp_path / 'mine'))} --games 3 --seed 1 --jobs 1 --json --log"
    assert sim(f"{command} a").json == sim(f"{command} b --isolate").json
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("spin", "time-out: no reply in 1 s"),
        ("exit", "crash: "),
        ("raise", "exception: KeyError"),
        ("read", "exception: EOFError"),
        ("illegal", "illegal-move: '9' is refused"),
        ("text", "illegal-move: 'centre' is not a move"),
        ("nonsense", "illegal-move: 'None' is refused: not-an-action"),
    ],
)
@pytest.mark.slow
def test_a_fault_costs_one_game_and_can_be_played_again(fault, cause, sim, tmp_path):
    command = f"run connect_four --games 6 --seed 3 --jobs 1 --json --bot {tmp_path}/mine.py:Bot"
    result = sim(f"{command},fault={fault} --bot random --move-time 1 --log a")
    sim(f"{command} --bot random --log b")
    assert result.status == 1
    assert 0 < result.json["failed"] < 6
    for faulty, sound in zip(records(tmp_path / "a"), records(tmp_path / "b"), strict=True):
        assert faulty.forfeit.cause.startswith(cause) if faulty.forfeit else faulty.moves == sound.moves
    last = result.json["forfeits"][-1]
    (again,) = sim("", *shlex.split(last["command"])[1:], "--json", "--log", "c").json["forfeits"]
    assert (again["game"], again["cause"][:9]) == (last["game"], last["cause"][:9])  # it may now read the terminal
    (alone,), among_others = records(tmp_path / "c"), records(tmp_path / "a")[last["game"]]
    if fault == "read":  # only the exception's text differs
        alone = evolve(alone, forfeit=evolve(alone.forfeit, cause=among_others.forfeit.cause))
    assert alone == among_others


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("print('hello')", "bad-reply: 'hello'"),
        ("pass", "crash: "),
        ("import sys\nwhile True: sys.stdout.write('x' * 999)", "bad-reply: 'xxx"),
        ("input(); print('{\"ready\": true}', flush=True); import time; time.sleep(99)", "time-out"),
    ],
)
@pytest.mark.slow
def test_a_program_that_breaks_the_protocol_forfeits(script, cause, sim):
    result = sim("run eram -o level=500 --games 2 --jobs 1 --move-time 0.3 --json --bot", PYTHON + shlex.quote(script))
    assert [each["cause"][: len(cause)] for each in result.json["forfeits"]] == [cause] * 2


@pytest.mark.parametrize(("bot", "words"), [("cmd:no-such-program", "cannot be started"), ("nobody", "unknown bot")])
def test_a_bot_that_could_never_play_is_wrong_usage(bot, words, sim):
    assert words in sim(f"run eram --isolate --bot {bot}").refusal


@pytest.mark.skipif(not shutil.which("node"), reason="the JavaScript bot is untested: node is not on PATH")
@pytest.mark.parametrize("game", ["eram", "master", "duel -o max_rounds=2", "btc -o players=3"])
@pytest.mark.slow
def test_the_javascript_example_plays_every_game_repeatably(game, sim, tmp_path):
    bot = f"cmd:node {shlex.quote(os.fspath(ROOT / 'examples/bot.js'))}"
    assert [sim(f"run {game} --games 3 --seed 1 --jobs {jobs} --log {jobs} --bot", bot).status for jobs in (1, 2)] == [
        0,
        0,
    ]
    assert sim(f"check {game} --games 1 --bot", bot).status == 0
    assert records(tmp_path / "1") == records(tmp_path / "2")


@pytest.mark.skipif(os.name != "posix", reason="it sends POSIX signals")
@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.slow
def test_a_stopped_run_leaves_no_bot_thinking(stop, jobs):
    script = "import signal, sys, time; signal.signal(signal.SIGPIPE, signal.SIG_DFL); "  # it may be left unheard
    script += "read = lambda: sys.stdin.readline() or sys.exit(); "
    script += "read(); print('{\"ready\": true}', flush=True); read(); "
    script += "print('stuck', file=sys.stderr, flush=True); time.sleep(99)"
    command = [sys.executable, "-m", "turnloom_sim", "run", "master", f"--jobs={jobs}", "--bot"]
    run = subprocess.Popen([*command, PYTHON + shlex.quote(script)], stderr=subprocess.PIPE, start_new_session=True)
    assert b"stuck" in run.stderr.readline()
    os.killpg(run.pid, stop)
    said = run.communicate(timeout=20)[1].decode()  # a bot that lived on would hold the pipe open
    assert "Traceback" not in said, said


@pytest.mark.skipif(os.name != "posix", reason="it sends POSIX signals")
def test_ctrl_c_while_a_worker_is_still_starting_gives_no_traceback(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import sys, time\n"
        "if 'serve()' in str(sys.orig_argv):\n"
        "    print('starting', file=sys.stderr, flush=True)\n"
        "    time.sleep(0.5)\n"
    )
    command = [sys.executable, "-m", "turnloom_sim", "run", "master", "--jobs=2", "--bot=random", "--games=10000000"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    run = subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True, env=environment)
    assert b"starting" in run.stderr.readline()
    os.killpg(run.pid, signal.SIGINT)
    said = run.communicate(timeout=20)[1].decode()
    assert "Traceback" not in said, said
    assert run.returncode == 130


@pytest.mark.skipif(not shutil.which("timeout"), reason="it needs the command `timeout`")
def test_a_late_bot_is_killed_with_a_child_that_has_left_its_process_group(sim, tmp_path):
    (tmp_path / "bot.sh").write_text("read line; echo '{\"ready\": true}'; timeout 500 sleep 500; true")
    command = [sys.executable, "-m", "turnloom_sim", "run", "master", "--games=2", "--move-time=0.3"]
    # A child that lived on would hold the pipes open.
    done = subprocess.run([*command, "--bot=cmd:sh bot.sh"], cwd=tmp_path, capture_output=True, timeout=60)
    assert done.stdout.count(b"time-out") == 2


@pytest.mark.parametrize("reply", ['{"error": "no", "usage": true}', '{"error": ' + "[" * 1000 + "]" * 1000 + "}"])
def test_no_reply_ends_the_run(reply, sim):
    bot = PYTHON + shlex.quote(f"input(); print({reply!r})")
    assert sim("run master --games 2 --jobs 1 --json --bot", bot).json["failed"] == 2


def test_a_windows_command_loses_its_quotes_and_keeps_its_backslashes():
    typed = r'cmd:"C:\Program Files\node.exe" C:\bots\Ada\'s.js --name="a b"'.replace("\\'", "'")
    assert command_of(typed, windows=True) == [r"C:\Program Files\node.exe", r"C:\bots\Ada's.js", "--name=a b"]


PATIENT = """
import json, sys, time
class Bot:
    def __init__(self, asked):
        self.reply_timeout = asked
    def act(self, observation):
        time.sleep(0.6)
        return "guess 1234"
if __name__ == "__main__":
    bot = Bot(json.loads(sys.argv[1]))
    for line in sys.stdin:
        is_start = json.loads(line)["type"] == "start"
        reply = {"ready": True, "reply_timeout": bot.reply_timeout} if is_start else {"move": bot.act(None)}
        print(json.dumps(reply), flush=True)
"""


@pytest.mark.parametrize(
    "bot", ["patient.py:Bot,asked=", f"cmd:{shlex.quote(sys.executable)} patient.py "], ids=["class", "cmd"]
)
@pytest.mark.slow
def test_a_bot_may_ask_for_longer_unless_a_move_time_is_set(bot, tmp_path, hurried_move):
    (file := tmp_path / "patient.py").write_text(PATIENT)
    bot = bot.replace("patient.py", str(file))
    assert hurried_move(f"{bot}30") == "guess 1234"
    for asked, move_time in ((0.1, None), (30, 0.3)):
        with pytest.raises(BotFault, match=r"time-out: no reply in 0\.3 s"):
            hurried_move(f"{bot}{asked}", move_time)
    with pytest.raises(turnloom.UsageError, match="reply_timeout must be a number of seconds above 0, not -1"):
        hurried_move(f"{bot}-1")
