"""Playing users' bots in worker processes, so that none meets a deal twice and none can end the run.

A *pass* is one line-up's games on a block of deals. A worker that has played a user's bot gets passes of that one
line-up only, and so meets each deal once, whatever the bot remembers.
"""

import time
from collections import defaultdict
from collections.abc import Generator, Iterable
from concurrent.futures import Future
from functools import partial

from attrs import evolve

from turnloom.events import log
from turnloom_sim.bots.names import is_built_in
from turnloom_sim.runner.referee import Referee, Result
from turnloom_sim.runner.schedule import Lineup, Slot
from turnloom_sim.workers.mapping import Batching, Timed, Workers, in_batches, submitting
from turnloom_sim.workers.pool import Pool
from turnloom_sim.workers.worker import WorkerDied

MOST_KEPT_LINEUPS = 16
"""Up to this many line-ups keep their workers. With more, or on an executor, each pass has a new one."""
_LONG_PASS_DEALS = 100
_LONG_PASS_SECONDS = 10
_MOST_GAMES_IN_A_BLOCK = 100_000

Group = Lineup | None
"""Who may share a worker. None stands for all line-ups of built-in bots."""
PassPool = Pool[tuple[list[Slot], bool], Timed[Result]]


def play_in_passes(referee: Referee, slots: Iterable[Slot], workers: Workers) -> Generator[Result]:
    """The results in the order of the slots."""
    schedule, lineups = referee.schedule, len(referee.schedule.lineups)
    groups = {bots: None if all(is_built_in(schedule.game, bot) for bot in bots) else bots for bots in schedule.lineups}
    kept = not workers.executor and len(set(groups.values())) <= MOST_KEPT_LINEUPS
    if kept:
        ahead, sizes = 3 * workers.jobs, Batching(first=lineups, most=500 * lineups, seconds=0.05 * lineups)
    else:  # a pass must repay the start of its worker
        most = min(_MOST_GAMES_IN_A_BLOCK, 100 * _LONG_PASS_DEALS * lineups)
        deals = min(_LONG_PASS_DEALS, -(-schedule.total // max(lineups, workers.jobs)))
        ahead = 2 + 2 * workers.jobs // lineups
        sizes = Batching(min(most, deals * lineups), most, _LONG_PASS_SECONDS * lineups)
    most_idle = 2 * workers.jobs + len(set(groups.values())) if kept else 0

    with submitting(workers) as submit, Pool(partial(_play_here, referee), most_idle) as pool:
        play = partial(_play_remotely, referee) if workers.executor else partial(_play_pass, pool)

        def start(block: list[Slot]) -> tuple[list[Slot], dict[Group, Future[Timed[Result]]]]:
            passes = defaultdict(list)
            for slot in block:
                passes[groups[slot.bots]].append(slot)
            return block, {group: submit(play, group, passes[group]) for group in passes}

        def finish(started: tuple[list[Slot], dict[Group, Future[Timed[Result]]]]) -> Timed[Result]:
            block, futures = started
            played = {group: workers.result(future) for group, future in futures.items()}
            results = {group: iter(each) for group, (each, _) in played.items()}
            return [next(results[groups[slot.bots]]) for slot in block], sum(seconds for _, seconds in played.values())

        yield from in_batches(start, finish, slots, ahead, sizes)


def _play_pass(pool: PassPool, group: Group, slots: list[Slot]) -> Timed[Result]:
    try:
        return pool.call((slots, True), group)
    except WorkerDied:
        if group is None:
            raise
    # In a process of its own, a bot that crashes loses only that game.
    log().warning("a worker process died, so its games are played again with the bots isolated", game=slots[0].deal)
    return pool.call((slots, False), group)


def _play_remotely(referee: Referee, group: Group, slots: list[Slot]) -> Timed[Result]:
    seating = evolve(referee.seating, shipment=referee.seating.shipment.saved())
    with Pool(partial(_play_here, evolve(referee, seating=seating)), most_idle=0) as pool:
        return _play_pass(pool, group, slots)


def _play_here(referee: Referee, task: tuple[list[Slot], bool]) -> Timed[Result]:
    slots, hosting = task
    began = time.perf_counter()
    return referee.play_all(slots, hosting), time.perf_counter() - began
