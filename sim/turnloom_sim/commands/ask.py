"""`sim ask` and `sim rules`: one position of a logged game, put to any bot; and a game in words."""

from pathlib import Path
from typing import Annotated, Any

import typer

import turnloom
from turnloom import Record, State, UsageError
from turnloom.front.words import count
from turnloom.match import one_move
from turnloom.rng import derive_seed
from turnloom_sim.commands import options
from turnloom_sim.commands.printing import guarding_stdout, print_json, show


def ask(
    log: options.Log,
    bot: Annotated[list[str], typer.Option(metavar="NAME", help="Any bot, as for `sim run`. Give several to compare.")],
    move: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="From 1. Default: the last that was due.")
    ] = None,
    line: Annotated[int | None, typer.Option(min=1, metavar="N", help="The record's. Default: the first.")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Do not show the bot its earlier turns first.")] = False,
    json: options.Json = False,
) -> None:
    """Ask a bot what it would play at one move of a logged game. It runs here, so `breakpoint()` works."""
    record, states = _positions(log, line)
    number = move or len(states)
    if number > len(states):
        raise UsageError(f"that game has a choice to make at {count(len(states), 'move')}, so not at move {number}")
    state = states[number - 1]
    assert state.turn
    seat, logged = state.turn.player, record.moves[number - 1] if number <= len(record.moves) else None
    earlier = [] if fresh else [each for each in states[: number - 1] if each.turn and each.turn.player == seat]
    seed = record.run.agent_seed(seat) if record.run else derive_seed(record.seed, "ask", seat)
    position = turnloom.describe(state.game, state.observe(seat))
    if not json:
        show(f"Move {number}, as its player saw it:", style="bold")
        show(*position.splitlines(), "", *[f"The log has: {logged}"] * bool(logged))
    with guarding_stdout():
        answers = [_answer(name, seed, earlier, state) for name in bot]
    if json:
        print_json({"move": number, "player": seat, "position": position, "logged": logged, "answers": answers})
    for each in () if json else answers:
        notes = [f"evaluation {each['evaluation']:g}"] if each["evaluation"] is not None else []
        said = f"fails: {each['fault']}" if each["fault"] else f"plays: {each['move']}"
        show(f"{each['bot']} {said}", style="red" if each["fault"] else "bold")
        show(*[f"  {text}" for text in [*notes, *f"{each['remark']}\n{each['traceback'] or ''}".splitlines()] if text])
    raise typer.Exit(1 if any(each["fault"] for each in answers) else 0)


def rules(game: options.Game, option: options.Options = None) -> None:
    """Print a game's rules and notation, as a language model is told them."""
    show(*turnloom.words(turnloom.load(game, **options.read_options(option))).rules().splitlines())


def _positions(log: Path, wanted: int | None) -> tuple[Record, list[State]]:
    """Each in which a move was due. A game with a refused move gives those up to it."""
    line = next((each for each in turnloom.read_log(log) if wanted in (None, each.number)), None)
    if not line:
        raise UsageError(f"{log} has no record on line {wanted}")
    result = turnloom.replay(line.text)
    if not (result.record and result.state):
        raise UsageError(f"{log}:{line.number}: {result.error}")
    states = [each for each in result.states() if each.turn]
    if not states:
        raise UsageError(f"{log}:{line.number}: that game was over before any move")
    return result.record, states


def _answer(bot: str, seed: int, earlier: list[State], state: State) -> dict[str, Any]:
    from turnloom_sim.bots.seating import Isolation, Seating

    assert state.turn
    game, seat = state.game, state.turn.player
    with Seating(Isolation(debugging=True)) as seating:
        (agent,) = seating.agents(game, [bot] * game.players, [seed] * game.players, only=[seat])
        match = [one_move(each, agent) for each in (*earlier, state)][-1]
    note = next(iter(match.notes.values()), turnloom.Noted(None))
    return {
        "bot": bot,
        "move": str(match.moves[0]) if match.moves else None,
        "evaluation": note.evaluation,
        "remark": note.remark,
        "fault": match.forfeit and match.forfeit.cause,
        "traceback": match.traceback or None,
    }
