"""The board and the score track as HTML."""

import codebreaker_master.ui.render as master
from codebreaker_duel.observation import Observation, Round
from codebreaker_duel.rules import ROWS, SIZE, TRACK, points_for
from codebreaker_duel.state import State
from codebreaker_duel.ui.controls import Controls
from codebreaker_duel.ui.words import AIM, POINTS
from codebreaker_master.ui.words import colours_of
from turnloom.front.drawing import asset, fragment
from turnloom.front.words import count, seat_name

STYLE = master.STYLE + asset(__package__, "board.css")
HELP = f"{AIM}\n{POINTS}\n{master.EDITOR_HELP}"


_LANE = fragment(__package__, "board.html", "lane", track=TRACK)


def html(view: Observation, controls: Controls | None = None, secrets: State | None = None) -> str:
    """Until the next code is set, the board keeps the round that has just ended."""
    last, you = view.rounds[-1] if view.rounds else None, view.player if controls else None
    rows, code = (last.rows, last.code) if last and not view.code else (view.rows, (secrets or view).code)
    names = ["You" if seat == you else seat_name(seat) for seat in (0, 1)]
    roles = ["" if view.outcome else "maker" if seat == view.maker else "breaker" for seat in (0, 1)]
    lanes = "".join(map(_LANE, (0, 1), view.holes, names, roles, strict=True))
    told = _last_round(last, len(view.rounds), names[1 - last.maker]) if last else ""
    row = len(view.rows) + 1
    breaking = f"Row {row} of {ROWS}", "Check row", f"worth {points_for(row)} points"
    labels = breaking if view.code else ("Your code", "Set code", "five different colours")
    game = master.peg_game(SIZE, ROWS, rows, code, bool(view.code), controls if view.actions else None, labels)
    return f'<div class="track panel">\n{lanes}{told}</div>\n{game}'


def _last_round(round: Round, number: int, breaker: str) -> str:
    """It can be opened for as long as the next round lasts."""
    board = master.peg_game(SIZE, len(round.rows), round.rows, round.code, False, None, ()).replace(
        " data-", " data-old-"
    )
    return f"<details><summary>Round {number}: {_tell(round, breaker)}</summary>{board}</details>"


def _tell(round: Round, breaker: str) -> str:
    did = "broke" if round.points else "did not break"
    return f"{breaker} {did} {colours_of(round.code)} in {count(len(round.rows), 'row')}, for {round.points} points."
