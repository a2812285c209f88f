"""A venue for any game: people and bots in their seats, with secrets hidden as the screen changes hands."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from attrs import evolve

import turnloom
from turnloom import Action, Agent, Forfeit, Game, NotationError, Outcome, State, TurnloomError, UsageError
from turnloom.data import read_value
from turnloom.front.hints import HINT
from turnloom.front.scenes import ROUND, Board, Button, Dialog, Scene
from turnloom.front.words import seat_name
from turnloom.match import one_move
from turnloom.records import options_of
from turnloom.rng import choose_seed, derive_seed
from turnloom_sim.bots.seating import Seating
from turnloom_sim.features import Campaign
from turnloom_sim.frontends import seats
from turnloom_sim.frontends.seats import HUMAN
from turnloom_sim.logs.play_log import PlayLog

_NEW = Button("new", "New game")


def short_title(game: Game | type[Game]) -> str:
    return game.title.partition(":")[0]


class LocalVenue:
    _state: State
    _seats: Sequence[str]
    _agents: dict[int, Agent]
    _dialog: Dialog | None
    _advised: Action | None

    def __init__(
        self,
        name: str,
        options: Mapping[str, Any],
        bots: Sequence[str],
        seed: int | None,
        log: PlayLog | None = None,
        boards: Campaign | None = None,
    ) -> None:
        self._options, self._log, self._boards, self._deals = (
            {**getattr(boards, "options", {}), **options},
            log,
            boards,
            0,
        )
        game, self._seating = turnloom.load(name, **options), Seating()
        if log and log.last and log.last.state and log.last.record and not log.last.outcome:
            state, kept = log.last.state, options_of(log.last.state.game)
            chosen = {key: getattr(game.options, key) for key in options}
            if state.game.name != game.name or kept | chosen != kept or seed not in (None, state.deal.seed):
                raise UsageError(f"the log's last game, of {state.game.name}, is unfinished and is not this one")
            bots = seats.seats_of_log(state.game, log.last.record.agents, bots)
            self._options = seats.chosen_options(state.game)
            log.take_up_last()
            self._begin(state, bots)
        else:
            self._begin(self._dealt(game, seed), bots)

    def scene(self) -> Scene:
        state, heading = self._state, short_title(self._state.game)
        if self._covered:
            ready = Button("ready", f"I am {seat_name(self._viewer)}")
            cover = Dialog(f"{seat_name(self._viewer)}'s turn", ["The others look away."], [ready], guarded=True)
            return Scene(heading=heading, dialog=cover)
        view = state.observe(self._viewer)
        board = Board(self._deals, state.game, view, state if self._revealed else None, self._advised)
        scene = Scene(heading=heading, board=board, menu=[_NEW], dialog=self._dialog)
        if outcome := self._outcome:
            return evolve(scene, dialog=self._dialog or self._result(outcome), finished=not self._dialog)
        assert state.turn
        mover, past = state.turn.player, view.history[-1:]
        told = "".join(f"{self._name(step.player)}: {step.move} · " for step in past if step.player != self._viewer)
        if self._seats[mover] != HUMAN:
            return evolve(scene, status=f"{told}{seat_name(mover)} is thinking.", waiting=not self._dialog)
        if mover != self._viewer:
            hand_over = Dialog(f"{seat_name(mover)} is next", [], [Button("cover", "Hide and hand over")], covers=False)
            return evolve(scene, dialog=self._dialog or hand_over)
        prompt = "Your move." if self._people == 1 else f"{seat_name(mover)}, your move."
        return evolve(scene, status=self._advice or told + prompt, menu=[Button("hint", "Hint"), _NEW])

    def play(self, action: Action) -> None:
        if not self._state.turn or self._state.turn.player != self._viewer or self._seats[self._viewer] != HUMAN:
            raise UsageError("it is not your turn")
        self._go_on(self._state.apply(action))
        if str(action) == "hint" and HINT.find(self._state.game.name):
            advice = turnloom.hint(self._state)
            self._advice, self._advised = str(advice), advice.move

    def press(self, button: str, fields: Mapping[str, str]) -> None:
        game, dialog = self._state.game, None
        offered = seats.new_game_fields(game, self._seats)
        if button == "new":
            dialog = Dialog("New game", [], [Button("start", "Start"), Button("back", "Back")], offered)
        elif button == "start":
            self._start_anew(seats.changed(offered, fields))
        elif button == "hint":
            self._hint()
        elif button == "reveal":
            self._revealed = True
        elif button == "cover" and self._state.turn:
            self._viewer, self._covered = self._state.turn.player, True
        elif button == "ready":
            self._covered = False
        self._dialog = dialog

    def tick(self) -> None:
        if self.scene().waiting:
            assert self._state.turn
            match = one_move(self._state, self._agents[self._state.turn.player])
            self._go_on(match.state, match.forfeit)

    def close(self) -> None:
        self._seating.close()

    @property
    def _people(self) -> int:
        return self._seats.count(HUMAN)

    @property
    def _outcome(self) -> Outcome | None:
        return self._forfeit.outcome(len(self._seats)) if self._forfeit else self._state.outcome

    def _dealt(self, game: Game, seed: int | None) -> State:
        seed = choose_seed(seed)
        return game.start(seed, self._boards.setup(game, seed) if self._boards else None)

    def _begin(self, state: State, bots: Sequence[str]) -> None:
        names = seats.seat_all(state.game, bots)
        agents = self._bots_for(state, names)
        self._save(state, names)  # it may fail, so nothing else changes before it
        self._agents, self._deals, self._revealed = agents, self._deals + 1, False
        self._dialog = None
        self._hand_to_next_person()

    def _bots_for(self, state: State, names: Sequence[str]) -> dict[int, Agent]:
        """By seat. In a resumed game each is taken through its earlier turns, to think on as if never stopped."""
        game, seed = state.game, state.deal.seed
        # With its name in the seed, a bot that takes over a seat cannot repeat the secrets of the one before it.
        seeds = [derive_seed(seed, seat, name) for seat, name in enumerate(names)]
        made = self._seating.agents(game, ["random" if name == HUMAN else name for name in names], seeds)
        agents = {seat: agent for seat, agent in enumerate(made) if names[seat] != HUMAN}
        earlier = game.start(seed, state.deal.setup if state.deal.pinned else None)
        for step in state.history:
            if step.player in agents:
                one_move(earlier, agents[step.player])
            earlier = earlier.apply(step.move)
        return agents

    def _go_on(self, state: State, forfeit: Forfeit | None = None) -> None:
        before, round_of = self._state, ROUND.find(state.game.name)
        self._save(state, self._seats, forfeit)
        if round_of and state.turn and round_of(state) != round_of(before):
            self._hand_to_next_person()

    def _save(self, state: State, names: Sequence[str], forfeit: Forfeit | None = None) -> None:
        if self._log:
            self._log.save(turnloom.record(state, agents=names, forfeit=forfeit))
        self._state, self._seats, self._forfeit, self._advice = state, names, forfeit, ""
        self._advised = None

    def _hand_to_next_person(self) -> None:
        """New secrets are about to be shown, so a shared screen is covered first."""
        people, turn = [seat for seat, name in enumerate(self._seats) if name == HUMAN], self._state.turn
        self._viewer = turn.player if turn and turn.player in people else next(iter(people), 0)
        self._covered = len(people) > 1

    def _start_anew(self, changes: dict[str, str]) -> None:
        rival, old = changes.pop(seats.OPPONENTS, None), self._state
        options = self._options | {key: read_value(value) for key, value in changes.items()}
        game = turnloom.load(old.game.name, **options)
        state, same = self._dealt(game, None), game.players == len(self._seats) and not rival
        if self._log and old.history:
            self._log.next_game()
        self._begin(state, self._seats if same else [rival or seats.rival_of(self._seats)])
        self._options = options

    def _hint(self) -> None:
        """A game's own hint, if one is in hand; or else a bot's idea, from what this player can see."""
        game, view = self._state.game, self._state.observe(self._viewer)
        with suppress(NotationError):
            if game.parse("hint") in view.actions:
                return self.play(game.parse("hint"))
        seed = derive_seed(self._state.deal.seed, "hint", len(view.history))
        match = one_move(self._state, turnloom.make_agent(game, seats.DEFAULT_BOT, seed, self._viewer))
        if not match.moves:
            raise TurnloomError("no bot has a hint for this position")
        self._advised = match.moves[0]
        self._advice = f"Hint from the {seats.DEFAULT_BOT} bot: {self._advised}."
        return None

    def _name(self, seat: int) -> str:
        return seat_name(seat) if self._seats[seat] == HUMAN else f"{seat_name(seat)} ({self._seats[seat]})"

    def _result(self, outcome: Outcome) -> Dialog:
        winners = " and ".join(map(self._name, outcome.winners))
        title = f"{winners} win{'s' * (len(outcome.winners) == 1)}" if winners else "Nobody wins"
        if self._people == 1 and (outcome.winners == (self._viewer,) or len(self._seats) == 1):
            title = "You win" if winners else "You lose"
        cause = f"{self._name(self._forfeit.player)} forfeits: {self._forfeit.cause}" if self._forfeit else ""
        line = cause or turnloom.words(self._state.game).ending(self._state.observe(self._viewer))
        reveal = [] if self._revealed else [Button("reveal", "Reveal")]
        return Dialog(title, [line], [Button("start", "Play again"), *reveal], covers=False)
