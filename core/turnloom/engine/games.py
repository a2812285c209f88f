"""The base of a game on the engine: its name, its options and its notation. All of this is plain Python."""

from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import Any, ClassVar, Self

from attrs import field, frozen

from turnloom.blame import blaming_the_rules
from turnloom.data import native, to_data
from turnloom.engine import bulk, loops, outcomes
from turnloom.engine.actions import SEALED, Move, named_moves
from turnloom.engine.cards.tracking import Known, after_pinning
from turnloom.engine.descriptors import cached
from turnloom.engine.members import check_rules
from turnloom.engine.narration import narrated
from turnloom.engine.notations import Notations, notations
from turnloom.engine.policies import RandomAgent
from turnloom.engine.positions import Position
from turnloom.engine.running import buffer, kernel, words_in
from turnloom.engine.states import Deal, Entry, Observation, State
from turnloom.engine.values import as_data, from_setup
from turnloom.errors import NotationError, SetupError, UsageError, quote, unknown
from turnloom.match import play
from turnloom.portable import JIT_DISABLED
from turnloom.protocols import Action, Data, Outcome
from turnloom.rng import choose_seed, stream

_MOST_NAMED = 12
_TRIAL_GAMES, _TRIAL_MOVES = 100, 3000


@frozen
class NoOptions:
    pass


@frozen(slots=False)
class Game:
    """Give a subclass a `name`, a `title`, `players`, a `position_type` and its `moves`. The engine does the rest."""

    name: ClassVar[str]
    title: ClassVar[str]
    position_type: ClassVar[type[Position]]
    rules: ClassVar[int] = 1
    """Raise it whenever an old record could replay differently."""
    options_type: ClassVar[Any] = NoOptions
    endings: ClassVar[Sequence[str]] = ("finished",)
    """The reasons that `Position.finish` chooses among."""
    deal_type: ClassVar[type[Deal]] = Deal
    state_type: ClassVar[type[State]] = State
    observation_type: ClassVar[type[Observation]] = Observation

    options: Any
    is_compiled: bool = field(default=False, eq=False, repr=False)
    is_for_old_logs: bool = field(default=False, eq=False, repr=False)

    def __init_subclass__(cls) -> None:
        for name in cls.position_type.schema.own if hasattr(cls, "position_type") else ():
            cls.observation_type.expose(name)
        if hasattr(cls, "position_type") and cls.position_type.schema.has_piles:
            cls.state_type._keep_informing()

    @property
    def players(self) -> int:
        return int(self.options.players)

    @property
    def moves(self) -> Sequence[str]:
        """Each move's notation, by its number. With too many for that, override the four methods below instead."""
        return [move.text for move in self._named_moves]

    @property
    def move_limit(self) -> int:
        return len(self._named_moves or self.moves)

    def action(self, move: int) -> Any:
        return self._actions[move]

    def number_of(self, action: Any) -> int | None:
        """None for what is no move of the rules."""
        number = native(action)
        return int(number) if isinstance(number, int) and type(number) is not bool and abs(number) < 2**62 else None

    def parse(self, text: str) -> Any:
        action = self._by_text.get(text)
        if action is None and (action := self._by_text.get(" ".join(text.lower().split()))) is None:
            more = ", ..." if len(self.moves) > _MOST_NAMED else ""
            forms = self.move_forms or ", ".join(self.moves[:_MOST_NAMED]) + more
            raise NotationError(f"{quote(text)} is not a move: write {forms}")
        return action

    def refusal(self, position: Any, action: Any) -> str:
        """The word for why a move is not legal."""
        if (number := self.number_of(action)) is None:
            return "not-an-action"
        if number not in range(len(self._named_moves)):
            return "not-legal"
        move = self._named_moves[number]
        return self._kinds[move.name].refusal(position, move.arguments) or "not-legal"

    def sealed_action(self, action: Any) -> Action:
        """How a sealed move stands in the others' histories."""
        return SEALED

    def report(self, position: Any, move: int) -> Any:
        """What the history keeps of the position after a move, for `result`."""
        return tuple(map(position.get, position.schema.reported)) if position.schema.reported else ()

    def result(self, entry: Entry) -> Data:
        return dict(zip(self.position_type.schema.reported, map(as_data, entry.report), strict=True))

    def setup_of(self, position: Any) -> Data:
        """The fields that the deal has set."""
        blank = self.position_type(self.blank)
        dealt = {name: position.get(name) for name in ("mover", *position.schema.own)}
        return {name: as_data(value) for name, value in dealt.items() if value != blank.get(name)}

    def pin(self, position: Any, setup: Data) -> None:
        """Change a dealt position to the one that a setup describes. Raises SetupError.

        A field that the setup leaves out is as it is before any deal.
        """
        blank, names = self.position_type(self.blank), ("mover", *position.schema.own)
        if not isinstance(setup, Mapping):
            raise SetupError(f"impossible setup: it must give fields by name, unlike {quote(setup)}")
        if wrong := setup.keys() - names:
            raise SetupError(f"impossible setup: {unknown('field', min(map(str, wrong)), names)}")
        for name in names:
            value = to_data(setup[name]) if name in setup else as_data(blank.get(name))
            if name == "mover" and (type(value) is not int or value not in range(self.players)):
                raise SetupError(f"impossible setup: mover must be from 0 to {self.players - 1}, not {quote(value)}")
            position.set(name, from_setup(name, value, getattr(blank, name), blank.schema.fields[name]))

    def deal(self, seed: int, setup: Data | None) -> Any:
        """Override it for a deal that `Position.deal` cannot make. Raises SetupError."""
        if self.position_type._is_narrated:
            return self._narrated_deal(seed, setup)
        words = buffer(self.blank, self.is_compiled)
        kernel(loops.deal_all, self.position_type, self.is_compiled)(self.blank, words, stream(self.name, seed))
        if setup is not None:
            self.pin(self.position_type(words_in(words)), setup)
        return self.deal_type(self, seed, setup is not None, bytes(words), True)

    def _narrated_deal(self, seed: int, setup: Data | None, chance: Any = None) -> Any:
        """Deal in plain Python, following what each seat comes to know of the piles."""
        story = narrated(self, words := bytearray(self.blank), (), chance)
        story.position.set("rng", stream(self.name, seed))
        story.position.deal()
        known: Known = story.knowledge
        if setup is not None:
            dealt, position = self.position_type(bytes(words)), self.position_type(words)
            self.pin(position, setup)
            known = after_pinning(position, dealt, known) if known else known
        return self.deal_type(self, seed, setup is not None, bytes(words), not chance, _knowledge=known)

    def for_search(self, observation: Any, rng: Random) -> Position:
        """What `redeal` starts from. A game may give a subclass of its position, with what it has deduced."""
        position: Position = observation.position
        return position

    def sample(self, observation: Any, rng: Random) -> State:
        position = self.position_type(words := bytearray(observation.words))
        seat = observation.player
        chance = stream(rng.getrandbits(64))
        with blaming_the_rules():
            loops.imagine(
                position, buffer(observation.words + observation._plan, False), -1 if seat is None else seat, chance
            )
        state = self.state_type(self, self.deal_type(self, 0, False, self.blank, False), bytes(words), observation.past)
        if known := observation._knowledge:
            vars(state)["_knowledge"] = known[0], *[known[1] if each == seat else None for each in range(self.players)]
        return state

    def first_state(self, deal: Any) -> Any:
        state = self.state_type(self, deal, deal.words, ())
        if deal._knowledge:
            vars(state)["_knowledge"] = deal._knowledge
        return state

    @property
    def numbering(self) -> Hashable:
        """Equal for games that write each move's number alike, which then share their tables of notation."""
        return self

    @property
    def plays_in_bulk(self) -> bool:
        """False if some of the rules lie outside the position, so that whole games need a `State`."""
        return True

    # The rest is the same for all games.

    def start(self, seed: int | None = None, setup: Data | None = None) -> Any:
        if not self.is_for_old_logs:
            check_rules(self.position_type)
        return self.first_state(self.deal(choose_seed(seed), setup))

    @property
    def team_count(self) -> int:
        """The `teams` that the position's class declares, or 0 if it declares none."""
        return 0 if self.is_for_old_logs else self.position_type._teams

    @cached
    def has_new_verdicts(self) -> bool:
        """Whether this game's records need log format 3, as the earlier formats would judge it otherwise."""
        return bool(self.team_count) or (outcomes.is_paid_its_score(self) and not self.is_for_old_logs)

    def for_old_logs(self) -> Self:
        """Return the same game as log formats 1 and 2 judge it. It runs plainly, and refuses no rules."""
        vars(game := type(self)(self.options))["is_for_old_logs"] = True
        return game

    def try_payoffs(self) -> None:
        """Raise RulesError if some random games show that the scores need a `score_range`."""
        moves = 0
        for seed in range(_TRIAL_GAMES if outcomes.is_paid_its_score(self) else 0):
            if (moves := moves + len(play(self.start(seed), [RandomAgent(seed)] * self.players).moves)) > _TRIAL_MOVES:
                return

    @property
    def deals_in_python(self) -> bool:
        return type(self).deal is not Game.deal

    def replay(self, seed: int, setup: Data | None, moves: Sequence[str]) -> tuple[str, Outcome | None] | None:
        """The deal's digest and the outcome, quickly. None unless each move is legal and written as `str` writes it."""
        return bulk.replay_moves(self, seed, setup, moves) if self.plays_in_bulk else None

    def compiled(self) -> Self:
        """The same game, whose states move by compiled code unless NUMBA_DISABLE_JIT is set."""
        return type(self)(self.options, not JIT_DISABLED)

    def notate(self, answer: object) -> str:
        """A bot's answer in notation. It may be a move's plain number."""
        number = Game.number_of(self, answer) if self._actions else None
        return str(self._actions[number] if number is not None and 0 <= number < len(self._actions) else answer)

    def outcome_of(self, position: Position) -> Outcome | None:
        if self.is_for_old_logs:
            position = outcomes.as_in_old_logs(type(position), self.players)(position.words)  # type: ignore[arg-type]
        return self.read_summary(outcomes.summary_of(position))

    def read_summary(self, summary: bytes) -> Outcome | None:
        """Return the outcome that `loops.summarise` wrote. Raises RulesError if a payoff is not from 0 to 1."""
        return outcomes.read_summary(type(self), summary, not self.is_for_old_logs)  # type: ignore[arg-type]

    @classmethod
    def tidy_score(cls, score: float) -> float:
        """Return a score as a log writes it: a whole number has no decimal point."""
        return int(score) if score.is_integer() else score

    @cached
    def blank(self) -> bytes:
        """The words that a deal begins from. Each option is in the public field of its name, if there is one."""
        schema = self.position_type.schema
        for name in schema.size_names.union(name for name in schema.own if hasattr(self.options, name)):
            if not isinstance(value := getattr(self.options, name, None), int | tuple | list):
                raise UsageError(
                    f"{self.name}: a field uses the option `{name}`, which must be a whole number, not {quote(value)}"
                )
        position = self.position_type.blank(
            self.players, **{name: getattr(self.options, name) for name in sorted(schema.size_names)}
        )
        position.move_limit = self.move_limit
        for name, own in schema.own.items():
            if own.visibility == "public" and hasattr(self.options, name):
                position.set(name, getattr(self.options, name))
        return bytes(position.words)

    @cached
    def notations(self) -> Notations:
        return notations(self)

    @cached
    def step(self) -> Any:
        return kernel(loops.step, self.position_type, self.is_compiled)

    @cached
    def list_moves(self) -> Any:
        return kernel(loops.list_moves, self.position_type, self.is_compiled)

    @cached
    def _actions(self) -> list[Move]:
        if self._named_moves and type(self).moves is Game.moves:
            return self._named_moves
        return [Move(number, text) for number, text in enumerate(self.moves)]

    @cached
    def _named_moves(self) -> list[Move]:
        return named_moves(self.position_type._move_kinds, self.options, self.players) if self._kinds else []

    @cached
    def _kinds(self) -> dict[str, Any]:
        return {kind.name: kind for kind in self.position_type._move_kinds}

    @cached
    def move_forms(self) -> str:
        """How each kind of named move is written, with an example; or nothing, if the moves are few or not named."""
        if self._actions is not self._named_moves or len(self._actions) <= _MOST_NAMED:
            return ""
        examples = {move.name: move for move in self._named_moves}
        forms = [(kind.form, examples[name].text) for name, kind in self._kinds.items() if name in examples]
        return ", ".join(form if form == example else f"{form} (as in {example})" for form, example in forms)

    @cached
    def secret_moves(self) -> dict[int, Move]:
        """How each move whose arguments are secret stands in the others' histories."""
        seen = {name: Move(-1, kind.notation_of(None), name) for name, kind in self._kinds.items() if kind.is_secret}
        return {move: seen[move.name] for move in self._named_moves if move.name in seen}

    @cached
    def refusal_sentences(self) -> dict[str, str]:
        """What a player is told for each reason that a rule with a docstring gives."""
        return {test.reason: test.sentence for kind in self._kinds.values() for test in kind.tests if test.sentence}

    @cached
    def _by_text(self) -> dict[str, Move]:
        return {move.text.lower(): move for move in self._actions} | {move.text: move for move in self._actions}

    def __deepcopy__(self, _: object) -> Self:
        return self  # it cannot change, and a copy through `__reduce__` would not be compiled

    def __reduce__(self) -> tuple[Any, ...]:
        return _game, (type(self), self.options, self.is_for_old_logs)


@lru_cache(maxsize=64)
def _game(cls: type[Game], options: Any, is_for_old_logs: bool = False) -> Game:
    """An isolated bot is sent the game with every observation."""
    return cls(options).for_old_logs() if is_for_old_logs else cls(options)
