"""The hooks that a plugin may implement. A plugin is a module named in the `turnloom` entry-point group.

Name the entry point after its game: loading that game then imports no other plugin. Bots and features are
given as `"module:name"`, so that nothing is imported before it is used.
"""

from collections.abc import Iterable, Mapping

import pluggy

from turnloom.protocols import Game

hookimpl = pluggy.HookimplMarker("turnloom")
_hookspec = pluggy.HookspecMarker("turnloom")


@_hookspec
def turnloom_games() -> Iterable[type[Game]] | None:
    """The games that this plugin adds."""


@_hookspec
def turnloom_bots(game: str) -> Mapping[str, str] | None:
    """Bot classes for the named game, which may be another plugin's, by name."""


@_hookspec
def turnloom_features(game: str) -> Mapping[str, str] | None:
    """What else is offered for the named game. `turnloom.features` lists the names and their protocols."""
