"""Turnloom's core: load a game, play it, write it down and replay it. It names no game."""

from turnloom.agents import make_agent
from turnloom.data import checksum, from_data, option, to_data
from turnloom.endings import Forfeit
from turnloom.errors import (
    IllegalAction,
    MissingLibrary,
    NotationError,
    OptionError,
    Outage,
    RecordError,
    RulesError,
    SetupError,
    TurnloomError,
    UsageError,
)
from turnloom.front.controls import Cue, Reaction, controls
from turnloom.front.drawing import draw
from turnloom.front.hints import Advice, hint
from turnloom.front.hosting import HostedGame
from turnloom.front.opponents import default_bot, warm_up
from turnloom.front.words import describe, words
from turnloom.hooks import hookimpl
from turnloom.logs import read_log
from turnloom.match import Match, play
from turnloom.protocols import Action, Agent, Deal, Game, Observation, Outcome, State, Step, Turn
from turnloom.records import Record, Run, record
from turnloom.registry import load
from turnloom.replays import Replay, replay, resume, verify
from turnloom.replies import Noted
from turnloom.rng import choose_seed

__all__ = [
    "Action", "Advice", "Agent", "Cue", "Deal", "Forfeit", "Game", "HostedGame", "IllegalAction", "Match",
    "MissingLibrary", "NotationError", "Noted", "Observation", "OptionError", "Outage", "Outcome", "Reaction", "Record",
    "RecordError", "Replay", "RulesError", "Run", "SetupError", "State", "Step", "Turn", "TurnloomError", "UsageError",
    "checksum", "choose_seed", "controls", "default_bot", "describe", "draw", "from_data", "hint", "hookimpl", "load",
    "make_agent", "option", "play", "read_log", "record", "replay", "resume", "to_data", "verify", "warm_up", "words",
]  # fmt: skip
