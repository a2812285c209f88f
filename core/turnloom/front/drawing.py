"""Boards as HTML and in a terminal. A game that draws neither is shown as its observation's data and its moves."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any, Protocol

from attrs import frozen

from turnloom.data import to_data
from turnloom.errors import printable
from turnloom.features import Feature
from turnloom.front.words import MOVES_LISTED, format_pairs, seat_name, words
from turnloom.protocols import Action, Game, Observation, State

if TYPE_CHECKING:
    import jinja2


class Render(Protocol):
    """The `render` feature, usually a module."""

    @property
    def STYLE(self) -> str: ...  # noqa: N802

    @property
    def HELP(self) -> str: ...  # noqa: N802

    def html(self, view: Any, controls: Any, secrets: Any) -> str:
        """With controls, what can be tapped has `data-tap`. `secrets` is a state, for the referee's view."""


class Terminal(Protocol):
    """The `terminal` feature, usually a module."""

    @property
    def USAGE(self) -> str: ...  # noqa: N802

    def text(self, view: Any, secrets: Any) -> Any:
        """Plain text, or anything that Rich can print."""

    def read(self, view: Any, typed: str) -> Action:
        """A short way to type a move. It is given what is not notation. Raises NotationError."""


RENDER = Feature[Render]("render", "a drawing")
TERMINAL = Feature[Terminal]("terminal", "a terminal drawing")


def render_of(game: Game) -> Render:
    return RENDER.find(game.name) or _Plain(game)


def terminal_of(game: Game) -> Terminal:
    return TERMINAL.find(game.name) or _Plain(game)


def draw(game: Game, view: Observation, secrets: State | None = None) -> str:
    """The board as HTML that needs nothing else, as a notebook shows it."""
    render = render_of(game)
    style = asset(__package__, "board.css") + render.STYLE
    return f'<style>{style}</style><div class="board">{render.html(view, None, secrets)}</div>'


@cache
def asset(package: str, name: str) -> str:
    return files(package).joinpath(name).read_text(encoding="utf-8")


@cache
def templates(*packages: str) -> jinja2.Environment:
    """The templates in these packages' folders. Whatever is put into one stays text."""
    import jinja2

    loader = jinja2.ChoiceLoader([jinja2.PackageLoader(package, ".") for package in packages])
    made = jinja2.Environment(
        loader=loader,
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.globals |= {"seat_name": seat_name, "asset": asset}
    return made


def fragment(package: str, template: str, macro: str, **known: Any) -> Callable[..., str]:
    """A template's macro, which remembers what it has drawn. Its arguments must be hashable, and `known` constant."""
    module = cache(lambda: templates(package).get_template(template).make_module(known))
    return lru_cache(maxsize=2**12)(lambda *given: getattr(module(), macro)(*given))


def first_moves(view: Observation, most: int = MOVES_LISTED) -> list[str]:
    """In notation."""
    actions = view.actions
    return [str(actions[index]) for index in range(min(len(actions), most))]


@frozen
class _Plain:
    game: Game
    STYLE = ""
    USAGE = "Type one of the moves."

    @property
    def HELP(self) -> str:  # noqa: N802
        return words(self.game).rules()

    def html(self, view: Observation, controls: object = None, secrets: State | None = None) -> str:
        moves = first_moves(view) if controls else []
        page = templates(__package__).get_template("plain.html")
        return page.render(
            lines=self._lines(view, secrets),
            playing=controls and view.turn,
            moves=moves,
            more=len(view.actions) - len(moves),
        )

    def text(self, view: Observation, secrets: State | None = None) -> str:
        moves = [f"Moves: {', '.join(first_moves(view))}{', ...' * (len(view.actions) > MOVES_LISTED)}"]
        return "\n".join(map(printable, [*self._lines(view, secrets), *moves * bool(view.actions)]))

    def read(self, view: Observation, typed: str) -> Action:
        return self.game.parse(typed)

    def _lines(self, view: Observation, secrets: State | None) -> Sequence[str]:
        setup = [f"Setup: {format_pairs(to_data(secrets.deal.setup))}"] if secrets and secrets.deal.setup else []
        return [*words(self.game).position(view).splitlines(), *setup]
