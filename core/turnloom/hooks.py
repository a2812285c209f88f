"""The hooks that a plugin may implement. A plugin is a module named in the `turnloom` entry-point group.

Name the entry point after its game: loading that game then imports no other plugin. Where several plugins offer one
name, the game's own plugin comes first, and then the others in pluggy's order: by `tryfirst`, then by entry point.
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
    """Bots for the named game, which may be another plugin's: each name with its class, as `"module:Class"`."""


@_hookspec
def turnloom_features(game: str) -> Mapping[str, object] | None:
    """What else is offered for the named game, by each `Feature`'s name.

    A value that is text, such as `"module:name"`, or an `ImportPath` is imported when used. Any other is the feature.
    """
