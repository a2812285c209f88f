"""A venue for any game: people and bots at one screen, with secrets hidden as it changes hands."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Protocol

from attrs import evolve

import turnloom
from turnloom import Action, Agent, Game, HostedGame, NotationError, Record, Replay, TurnloomError, UsageError
from turnloom.data import read_value
from turnloom.front.hints import HINT
from turnloom.front.hosting import HUMAN
from turnloom.front.scenes import ROUND, Board, Button, Dialog, Scene
from turnloom.front.words import seat_name
from turnloom.match import one_move
from turnloom.protocols import Data
from turnloom.records import options_of
from turnloom.replays import states_before
from turnloom.rng import choose_seed, derive_seed
from turnloom_sim.features import Campaign
from turnloom_sim.frontends import seats
from turnloom_sim.frontends.seat_scenes import REVEAL, heading_of, result_of, status_of, with_forced_move

_NEW = Button("new", "New game")
_AFTER_A_ROUND_SECONDS = 4

MakeBots = Callable[[Game, Sequence[str], Sequence[int]], Sequence[Agent]]
"""From a name and a seed for each seat."""


class Log(Protocol):
    """Where the games are kept. The last is the one in play."""

    last: Replay | None

    def take_up_last(self) -> None: ...
    def next_game(self) -> None: ...
    def save(self, record: Record) -> None: ...


def _in_this_process(game: Game, names: Sequence[str], seeds: Sequence[int]) -> list[Agent]:
    return [turnloom.make_agent(game, name, seeds[seat], seat) for seat, name in enumerate(names)]


class LocalVenue:
    _hosted: HostedGame
    _agents: Sequence[Agent]
    _dialog: Dialog | None
    _idea: Action | None

    def __init__(
        self,
        name: str,
        options: Mapping[str, Any],
        bots: Sequence[str],
        seed: int | None,
        log: Log | None = None,
        boards: Campaign | None = None,
        make_bots: MakeBots = _in_this_process,
    ) -> None:
        self._options, self._deals = {**getattr(boards, "options", {}), **options}, 0
        self._log, self._boards, self._make_bots = log, boards, make_bots
        game = turnloom.load(name, **options)
        if log and log.last and log.last.record and not log.last.outcome:
            hosted = HostedGame.restore(log.last.record)
            kept, chosen = options_of(hosted.game), {key: getattr(game.options, key) for key in options}
            if hosted.game.name != game.name or kept | chosen != kept or seed not in (None, hosted.state.deal.seed):
                raise UsageError(f"the log's last game, of {hosted.game.name}, is unfinished and is not this one")
            names = seats.seat_all(hosted.game, seats.seats_of_log(hosted.game, log.last.record.agents, bots))
            self._options = seats.chosen_options(hosted.game)
            log.take_up_last()
            self._begin(evolve(hosted, seats=names, clock=None))
        else:
            self._begin(self._dealt(game, seed, bots))

    def scene(self) -> Scene:
        hosted, viewer, heading = self._hosted, self._viewer, heading_of(self._hosted.game)
        if self._covered:
            ready = Button("ready", f"I am {seat_name(viewer)}")
            cover = Dialog(f"{seat_name(viewer)}'s turn", ["The others look away."], [ready], guarded=True)
            return Scene(heading=heading, dialog=cover)
        view, advice, alone = hosted.observe(viewer), hosted.advice(viewer), hosted.seats.count(HUMAN) == 1
        secrets, advised = hosted.state if self._revealed else None, advice.move if advice else self._idea
        board = Board(self._deals, hosted.game, view, secrets, advised, hosted.marks.get(str(viewer)))
        scene = Scene(heading=heading, board=board, menu=[_NEW], dialog=self._dialog)
        if not hosted.turn:
            buttons = [Button("start", "Play again"), *[REVEAL] * (not self._revealed)]
            result = result_of(hosted, view, viewer if alone else None, buttons)
            return evolve(scene, dialog=self._dialog or result, finished=not self._dialog)
        mover = hosted.turn.player
        status = status_of(hosted, view, "Your move." if alone else f"{seat_name(mover)}, your move.")
        if hosted.bot_to_move:
            return evolve(scene, status=status, waiting=not self._dialog, pause=self._pause)
        if mover != viewer:
            hand_over = Dialog(f"{seat_name(mover)} is next", [], [Button("cover", "Hide and hand over")], covers=False)
            return evolve(scene, dialog=self._dialog or hand_over)
        if self._idea is not None:
            status = f"Hint: {turnloom.words(hosted.game).move(view, self._idea)}."
        # A game with hints of its own has a button for them on its board.
        ask = Button("hint", "Ask a bot" if HINT.find(hosted.game.name) else "Hint")
        return evolve(scene, status=status, menu=[*[ask] * (not self._has_hint(view)), _NEW])

    def play(self, action: Action) -> None:
        if self._hosted.bot_to_move:
            raise UsageError("it is not your turn")
        hosted = self._hosted.play(self._viewer, self._hosted.moves_made, action)
        self._go_on(with_forced_move(hosted, self._viewer))

    def press(self, button: str, fields: Mapping[str, str]) -> None:
        hosted, dialog = self._hosted, None
        if button == "new":
            offered = seats.new_game_fields(hosted.game, hosted.seats)
            dialog = Dialog("New game", [], [Button("start", "Start"), Button("back", "Back")], offered)
        elif button == "start":
            self._start_anew(seats.changed(seats.new_game_fields(hosted.game, hosted.seats), fields))
        elif button == "hint":
            self._ask_a_bot()
        elif button == "reveal" and not hosted.turn:
            self._revealed = True
        elif button == "cover" and hosted.turn:
            self._viewer, self._covered = hosted.turn.player, True
        elif button == "ready":
            self._covered = False
        self._dialog = dialog

    def keep(self, marks: Data) -> None:
        self._save(self._hosted.marked(self._viewer, marks))

    def tick(self) -> None:
        if self._hosted.turn and self.scene().waiting:
            self._go_on(self._hosted.play_bot(self._agents[self._hosted.turn.player]))

    def close(self) -> None:
        pass

    def _dealt(self, game: Game, seed: int | None, bots: Sequence[str]) -> HostedGame:
        seed = choose_seed(seed)
        setup = self._boards.setup(game, seed) if self._boards else None
        return HostedGame.start(game, seats.seat_all(game, bots), seed, setup)

    def _begin(self, hosted: HostedGame) -> None:
        agents = self._bots_for(hosted)
        self._save(hosted)  # it may fail, so nothing else changes before it
        self._agents, self._deals, self._revealed, self._pause = agents, self._deals + 1, False, 0
        self._dialog = self._idea = None
        self._hand_to_next_person()

    def _bots_for(self, hosted: HostedGame) -> Sequence[Agent]:
        """In a resumed game each is taken through its earlier turns, to think on as if never stopped."""
        # With its name in the seed, a bot that takes over a seat cannot repeat the secrets of the one before it.
        seeds = [derive_seed(hosted.state.deal.seed, seat, name) for seat, name in enumerate(hosted.seats)]
        agents = self._make_bots(hosted.game, ["random" if name == HUMAN else name for name in hosted.seats], seeds)
        for earlier in list(states_before(hosted.state))[:-1]:
            if earlier.turn and hosted.seats[earlier.turn.player] != HUMAN:
                one_move(earlier, agents[earlier.turn.player])
        return agents

    def _go_on(self, hosted: HostedGame) -> None:
        before, round_of = self._hosted, ROUND.find(hosted.game.name)
        self._save(hosted)
        self._idea, self._pause = None, 0
        if round_of and hosted.turn and round_of(hosted.state) != round_of(before.state):
            self._pause = _AFTER_A_ROUND_SECONDS
            self._hand_to_next_person()

    def _save(self, hosted: HostedGame) -> None:
        if self._log:
            self._log.save(hosted.record())
        self._hosted = hosted

    def _hand_to_next_person(self) -> None:
        """New secrets are about to be shown, so a shared screen is covered first."""
        people, turn = [seat for seat, name in enumerate(self._hosted.seats) if name == HUMAN], self._hosted.turn
        self._viewer = turn.player if turn and turn.player in people else next(iter(people), 0)
        self._covered = len(people) > 1

    def _start_anew(self, changes: dict[str, str]) -> None:
        rival, old = changes.pop(seats.OPPONENTS, None), self._hosted
        options = self._options | {key: read_value(value) for key, value in changes.items()}
        game = turnloom.load(old.game.name, **options)
        same = game.players == len(old.seats) and not rival
        hosted = self._dealt(game, None, old.seats if same else [rival or seats.rival_of(old.seats)])
        if self._log and old.version:
            self._log.next_game()
        self._begin(hosted)
        self._options = options

    def _has_hint(self, view: Any) -> bool:
        with suppress(NotationError):
            return self._hosted.game.parse("hint") in view.actions
        return False

    def _ask_a_bot(self) -> None:
        """It is shown only what this player can see."""
        game, state = self._hosted.game, self._hosted.state
        adviser = turnloom.make_agent(game, turnloom.default_bot(game), self._hosted.bot_seed(), self._viewer)
        if not (moves := one_move(state, adviser).moves):
            raise TurnloomError("no bot has a hint for this position")
        self._idea = moves[0]
