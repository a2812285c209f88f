"""The parsers that we wrote, each as a function of any bytes. Only one of our own errors may leave a parser."""

import io
import tempfile
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import turnloom
from eram_tiles.design.sources import open_source
from turnloom import TurnloomError
from turnloom.agents import agent_factory
from turnloom.kit.features import ASSIST
from turnloom_sim.bots.isolation import ProgramProcess
from turnloom_sim.commands.options import read_options
from turnloom_sim.features import Sources
from turnloom_sim.runner.levels import read_levels

NAMES = ("eram", "master", "duel", "btc")
STATES = [turnloom.load(name).start(1) for name in NAMES]
ASSISTANTS = [ASSIST.require(state.game.name)(state.game) for state in STATES[1:]]
FOLDER = tempfile.TemporaryDirectory()


def notation(data):
    text = data.decode(errors="surrogateescape")
    for state in STATES:
        with suppress(TurnloomError):
            action = state.game.parse(text)
            assert state.game.parse(str(action)) == action
            state.apply(action)
    for assistant in ASSISTANTS:
        with suppress(TurnloomError):
            str(assistant.read(text))


def records(data):
    result = turnloom.replay(data)
    turnloom.to_data(result)
    if not result.error:
        assert turnloom.resume(turnloom.record(result.state).to_json()) == result.state


def layouts(data):
    for name, kind in (("a.json", "layout"), ("a.layout", "layout"), ("a.map", "layout"), ("b.json", "setup")):
        path = Path(FOLDER.name, name)
        path.write_bytes(data)
        with suppress(TurnloomError):
            open_source(Sources(**{kind: str(path) if kind == "layout" else path}))
    with suppress(TurnloomError):
        open_source(Sources(pack=path))


def options(data):
    text = data.decode(errors="surrogateescape")
    with suppress(TurnloomError):
        levels = read_levels(text)
        assert read_levels(str(levels)) == levels
    for name in NAMES:
        with suppress(TurnloomError):
            turnloom.load(name, **read_options(text.split("\n"))).start(1).observe(0)
        with suppress(TurnloomError):
            agent_factory(name, f"best,{text}")


def bot_replies(data):
    process = ProgramProcess.__new__(ProgramProcess)
    process._child = SimpleNamespace(ask=lambda *_: io.BytesIO(data).readline(), kill=lambda: None)
    with suppress(TurnloomError):
        notation(process._ask({}, 60, "move", str)["move"].encode())


SEEDS = {
    notation: [
        *(b"match 3 7", b"flip 2", b"guess 1.33", b"guess red, YE bl or", b"code 12345", b"ask where-1-2 2"),
        *(b"guess 0b 1w 5g 7b 9w", b"pass", b"1123 1 0", b"hand 0b 3w 7b 8b 9w", b"sum-all 23", b"where-0 cd"),
    ],
    records: [
        line
        for path in sorted(Path(__file__).parents[1].glob("data/*-format-1.jsonl"))
        for line in path.read_bytes().splitlines()
        if len(line) < 1500
    ],
    layouts: [
        b"[[0,0,0],[2,0,0],[4,0,0],[1,1,1]]",
        b"kmahjongg-layout-v1.1\nw4\nh2\nd1\n1212\n4343\n",
        b'<map name="a"><layer z="0"><row left="0" right="3" y="0.5"/><block left="0" right="1" top="2" bottom="3"/>'
        b'</layer><tile x="1" y="1" z="1"/><column x="8" top="0" bottom="2"/></map>',
        b'{"tiles":[{"x":0,"y":0,"z":0,"face":"AR1_001"},{"x":2,"y":0,"z":0,"face":"AR1_001","down":true}]}',
        b'[[levels]]\nlayout = "a.json"\ntarget = 0.5\nface_down = 1\n',
    ],
    options: [b"1-5,9", b"level=7\ndeal=seed\nundos=3", b"pegs=4\ncolours=6\nrepeats=4", b"players=3\nrematch=true"],
    bot_replies: [b'{"move": "guess 1234"}\n', b'{"error": "no", "usage": true}\n', b'{"ready": true}\n'],
}
