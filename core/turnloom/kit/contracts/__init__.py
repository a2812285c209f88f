"""Holding a game or a bot to the contracts. `sim check` runs these, and so can pytest."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from math import isfinite
from random import Random

import turnloom
from turnloom.agents import agent_factory
from turnloom.endings import MAX_MOVES
from turnloom.engine import Game as EngineGame
from turnloom.engine import State as EngineState
from turnloom.engine.members import check_rules
from turnloom.engine.policies import is_policy
from turnloom.errors import NotationError, SetupError
from turnloom.kit.contracts.breaches import BOT_CONTRACTS, Breach, contract, image, require
from turnloom.kit.contracts.compiled import check_compiled
from turnloom.kit.contracts.elsewhere import check_elsewhere
from turnloom.kit.contracts.offers import faults_of_offers
from turnloom.kit.contracts.positions import check_position
from turnloom.kit.contracts.samples import check_samples_vary
from turnloom.kit.contracts.teams import check_partners, check_sides
from turnloom.kit.features import ENCODING
from turnloom.match import check_payoffs
from turnloom.portable import Engine, on_engine, wants_compiled
from turnloom.protocols import Action, Agent, Game, State
from turnloom.registry import registry
from turnloom.rng import derive_seed

__all__ = ["BOT_CONTRACTS", "GAME_CONTRACTS", "Breach", "check_bot", "check_game"]

GAME_CONTRACTS = (
    "offers", "determinism", "immutability", "actions", "notation", "records", "sample", "no leaks", "endings",
    "front ends", "encoding", "compiled",
)  # fmt: skip
_THOROUGH, _QUICK = 10, 1
"""After every so many moves of a game, the gap between the positions that are checked closely grows by one."""
_SAMPLED = 80
_NONSENSE = ("", " ", "no such move", "-1 -1", "9" * 30, "é")


def game_contracts(engine: Engine) -> tuple[str, ...]:
    """Return the contracts to which `check_game` holds a game on this engine."""
    return tuple(each for each in GAME_CONTRACTS if engine != "python" or each not in ("encoding", "compiled"))


def check_game(game: Game, games: int = 20, *, engine: Engine = "auto") -> None:
    """Play at random, and raise Breach unless every position keeps every contract.

    With the engine `python`, nothing is compiled, and fewer positions are checked closely.
    """
    compiles = wants_compiled(engine)
    installed = registry().games().get(game.name) is type(game)
    if installed and (faults := faults_of_offers(game.name)):
        raise Breach(f"offers: {'; '.join(faults)}")
    if isinstance(game, EngineGame):
        with contract("compiled", 0):
            check_rules(game.position_type)
    _check_refusals(game)
    encoding = installed and engine != "python" and ENCODING.find(game.name)
    met, endings = list[State](), list[State]()
    density = _QUICK if engine == "python" else _THOROUGH
    for number in range(games):
        seed = derive_seed("check", number)
        rng = Random(seed)
        # Every other game keeps to the first few actions, as one kind of move may outnumber all the rest.
        for state, tried, played in _walk(game, seed, rng, 8 if number % 2 else None, density, number):
            check_position(state, tried, rng, played)
            met.append(state)
            if encoding:
                from turnloom.kit.contracts.encodings import check_encoding

                with contract("encoding", seed, played):
                    check_encoding(encoding(game), state.observe(rng.randrange(game.players)), rng)
        with contract("endings", seed, played):
            _check_outcome(state)
        endings.append(state)
    with contract("endings", seed):
        check_payoffs(game)
        check_sides(game, [each.outcome for each in endings if each.outcome])
    with contract("sample", seed):
        check_samples_vary(rng.sample(met, min(len(met), _SAMPLED)), rng)
    with contract("records", seed):
        setups = {turnloom.checksum(each.deal.setup) for each in endings}
        require(len({each.deal.digest for each in endings}) == len(setups), "two different deals have one digest")
    check_elsewhere(game, [(each.deal.seed, [str(step.move) for step in each.history]) for each in endings])
    if isinstance(game, EngineGame) and compiles:
        check_compiled(game, endings)


def _walk(
    game: Game, seed: int, rng: Random, reach: int | None, density: int, offset: int
) -> Iterator[tuple[State, list[Action], list[Action]]]:
    """Give some positions of a random game and its last, each with some actions to try and the moves so far.

    They lie further and further apart, and the `offset` makes them other ones in each game.
    """
    met, played, due = list[Action](), list[Action](), 0
    with contract("determinism", seed):
        state = game.start(seed)
        require(image(game.start(seed)) == image(state), "one seed gave two different states")
        require(game.start(seed) == state, "equal states do not compare equal")
    while turn := state.turn:
        with contract("endings", seed, played):
            require(len(played) < MAX_MOVES, f"random play did not end in {MAX_MOVES:,} moves")
            require(state.outcome is None, "there is both a turn and an outcome")
            require(turn.number == len(played), "turn.number does not count the moves")
            require(
                turn.player in range(game.players), f"it is the turn of seat {turn.player}, which is not in the game"
            )
        with contract("actions", seed, played):
            actions = state.observe(turn.player).actions
            require(len(actions) > 0, f"the player to move has no action{'' if len(actions) else _refusals(state)}")
            action, *others = [actions[rng.randrange(min(len(actions), reach or len(actions)))] for _ in range(4)]
        if len(played) == due:
            due += 1 + (due + offset % _THOROUGH) // density
            yield state, [action, *others, *rng.sample(met, min(len(met), 6))], played
        with contract("actions", seed, played):
            state, met = state.apply(action), [*met[-200:], action, *others]
        played.append(action)
    with contract("endings", seed, played):
        require(state.outcome, "there is neither a turn nor an outcome")
    yield state, met[-3:], played


def _refusals(state: State) -> str:
    """Count the reasons for which a game with named moves refuses them all."""
    game = state.game
    if not (isinstance(state, EngineState) and isinstance(game, EngineGame) and game.position_type._move_kinds):
        return ""
    reasons = Counter(game.refusal(state.position, move) for move in range(game.move_limit))
    return f": the moves are refused as {', '.join(f'{reason} ({count:,})' for reason, count in reasons.most_common())}"


def _check_refusals(game: Game) -> None:
    """What users type must get a message, and no traceback."""
    for text in _NONSENSE:
        with contract("notation", 0), suppress(NotationError):
            game.parse(text)
    with contract("records", 0), suppress(SetupError):
        game.start(0, {"no such field": 1})


def _check_outcome(state: State) -> None:
    outcome, seats = state.outcome, range(state.game.players)
    assert outcome
    require(len(outcome.payoffs) == len(outcome.scores) == len(seats), "not a payoff and score per seat")
    require(all(0 <= payoff <= 1 for payoff in outcome.payoffs), "a payoff is not from 0 to 1")
    require(all(map(isfinite, outcome.scores)), "a score is not a finite number")
    require(set(outcome.winners) <= set(seats), "a winner is not a seat")
    others = [outcome.payoffs[seat] for seat in seats if seat not in outcome.winners]
    require(
        all(outcome.payoffs[seat] >= max(others, default=0) for seat in outcome.winners),
        "a winner has a lower payoff than a loser",
    )
    require(len(seats) > 1 or not outcome.winners or outcome.payoffs[0], "the winner has a payoff of 0")
    check_partners(state.game, outcome)


def _agents(game: Game, bots: Sequence[str], seeds: Sequence[int]) -> list[Agent]:
    return [turnloom.make_agent(game, bot, seeds[seat], seat) for seat, bot in enumerate(bots)]


def _is_policy(game: Game, bot: str) -> bool:
    with suppress(turnloom.UsageError):  # making it says why
        return is_policy(agent_factory(game.name, bot).cls)
    return False


def check_bot(
    game: Game,
    bot: str,
    games: int = 10,
    make: Callable[[Game, Sequence[str], Sequence[int]], list[Agent]] = _agents,
    *,
    engine: Engine = "auto",
) -> None:
    """Play the bot in each seat against `random`, twice over; a policy the second time compiled. Raises Breach."""
    for number in range(games):
        seed, seat = derive_seed("check", number), number % game.players
        matches = []
        for playing in (game, on_engine(game, wants_compiled(engine) and _is_policy(game, bot))):
            with contract("legality", seed, []):
                names = [bot if each == seat else "random" for each in range(game.players)]
                agents = make(game, names, [derive_seed(seed, each) for each in range(game.players)])
                matches.append(turnloom.play(playing.start(seed), agents))
            with contract("legality", seed, list(matches[-1].moves)):
                if forfeit := matches[-1].forfeit:
                    require(False, forfeit.cause, matches[-1].traceback)
        with contract("repeatability", seed, []):
            require(matches[0] == matches[1], "one seed gave two games: draw only on the bot's `rng`")
