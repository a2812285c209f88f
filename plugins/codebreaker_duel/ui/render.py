"""The board and the score track as HTML."""

import codebreaker_master.ui.render as master
from codebreaker_duel.observation import Observation
from codebreaker_duel.rules import ROWS, SIZE, TRACK, points_for
from codebreaker_duel.state import State
from codebreaker_duel.ui.controls import Controls
from turnloom.front.drawing import asset, templates

STYLE = master.STYLE + asset(__package__, "board.css")
HELP = f"""Take turns to set a code of five different colours, and to break the other's.
Fewer rows earn more points, and the first to hole {TRACK} wins.
{master.EDITOR_HELP}"""


def html(view: Observation, controls: Controls | None = None, secrets: State | None = None) -> str:
    """Until the next code is set, the board keeps the round that has just ended."""
    last = view.rounds[-1] if view.rounds and not view.code else None
    return (
        templates(__package__, "codebreaker_master.ui")
        .get_template("board.html")
        .render(
            master.PEG_WORDS,
            view=view,
            rows=last.rows if last else view.rows,
            code=last.code if last else (secrets or view).code,
            editor=controls if view.actions else None,
            you=view.player if controls else None,
            size=SIZE,
            count=ROWS,
            track=TRACK,
            points=points_for(len(view.rows) + 1),
        )
    )
