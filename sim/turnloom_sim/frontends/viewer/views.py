"""One game, drawn at every move for the referee and for each seat."""

import re
from collections import deque
from contextlib import suppress
from typing import Any

import turnloom
from turnloom import Record, Replay, State
from turnloom.front.drawing import render_of
from turnloom.front.words import seat_name

MOST_STEPS = 1500
"""Of a longer game, only the last moves are drawn."""


class _Lines(dict[str, int]):
    """Numbers each different line of HTML, as one board has nearly all the lines of the board before it."""

    def __missing__(self, line: str) -> int:
        number = self[line] = len(self)
        return number

    def of(self, html: str) -> list[int]:
        return list(map(self.__getitem__, html.split("\n")))


def draw_game(result: Replay) -> dict[str, Any]:
    """`views` has the referee's, and then each seat's. A seat's moves are as that seat saw them at the time."""
    if not (result.state and result.record):
        return {"lines": [], "views": []}
    game, lines, seats = result.state.game, _Lines(), range(result.state.game.players)
    render, words, states = render_of(game), turnloom.words(game), list(deque(result.states(), MOST_STEPS + 1))
    seen = [[state.observe(seat) for state in states] for seat in seats]
    history, notes = result.state.history, notes_of(result.record)
    steps = list(enumerate(history, 1))[len(history) + 1 - len(states) :]

    def told(viewer: int | None) -> list[dict[str, Any]]:
        """The referee hears each move as its own player did. A note is for those two alone."""
        return [
            {
                "seat": step.player,
                "text": words.last_move(seen[step.player if viewer is None else viewer][place]),
                **({"move": str(step.move), "note": notes.get(number)} if viewer in (None, step.player) else {}),
            }
            for place, (number, step) in enumerate(steps, 1)
        ]

    boards = [render.html(view, None, state) for view, state in zip(seen[0], states, strict=True)]
    views = [(None, boards), *[(seat, [render.html(view, None, None) for view in seen[seat]]) for seat in seats]]
    mover = states[-1].turn.player if states[-1].turn else None
    with suppress(Exception):  # it may be no move at all
        if mover is not None and (refused := _refused(result)):
            views[0][1][-1] = _marked(states[-1], mover, refused, states[-1])
            views[1 + mover][1][-1] = _marked(states[-1], mover, refused, None)
    drawn = [{"seat": seat, "boards": list(map(lines.of, boards)), "steps": told(seat)} for seat, boards in views]
    return {"lines": list(lines), "views": drawn, "mover": mover, "lastNote": notes.get(len(history) + 1)}


def notes_of(record: Record) -> dict[int, str]:
    """By move. `meta` may hold anything, so what is not a note is passed over."""
    notes, meta = {}, record.meta or {}
    for each in meta["notes"] if isinstance(meta.get("notes"), list) else ():
        if isinstance(each, dict) and type(each.get("move")) is int:
            evaluation = each.get("evaluation")
            rated = f"Evaluation {evaluation:.4g}." if isinstance(evaluation, int | float) else ""
            notes[each["move"]] = f"{rated} {each.get('remark', '')}".strip()
    opening = meta.get("opening")
    return (
        dict.fromkeys(
            range(1, 1 + min(opening, len(record.moves)) if type(opening) is int else 0), "A random opening move."
        )
        | notes
    )


def names_of(record: Record, players: int) -> list[str]:
    """Each seat by its bot, without the folders; with its number too where that does not tell it apart."""
    if not record.agents or len(record.agents) != players:
        return list(map(seat_name, range(players)))
    names = [re.sub(r"^[^,]*[/\\](?=[^,]*\.py:)", "", name) for name in record.agents]
    return [name if names.count(name) == 1 else f"{name} {seat + 1}" for seat, name in enumerate(names)]


def _refused(result: Replay) -> str | None:
    assert result.record
    if result.error and result.error.move:
        return result.record.moves[result.error.move - 1]
    found = result.record.forfeit and re.match(r"illegal-move: '(.*)' is refused", result.record.forfeit.cause)
    return found[1] if found else None


def _marked(state: State, seat: int, move: str, secrets: State | None) -> str:
    """The controls point at a move, as they would at a hint."""
    controls = turnloom.controls(state.game, view := state.observe(seat))
    controls.suggest(state.game.parse(move))
    return render_of(state.game).html(view, controls, secrets)
