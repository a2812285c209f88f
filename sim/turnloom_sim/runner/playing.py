"""A job's games from first to last: those in a resumed log, and then the rest, wherever they are best played."""

from collections.abc import Generator, Iterable
from contextlib import closing
from itertools import chain, islice

from turnloom.events import log
from turnloom_sim.bots.checksums import checksums
from turnloom_sim.bots.names import is_built_in
from turnloom_sim.bots.seating import Seating
from turnloom_sim.bots.shipping import Shipment
from turnloom_sim.runner.passes import play_in_passes
from turnloom_sim.runner.planning import Job, workers_for
from turnloom_sim.runner.referee import Referee, Result
from turnloom_sim.runner.schedule import Slot
from turnloom_sim.runner.tally import Tally
from turnloom_sim.workers.mapping import Workers, map_batches
from turnloom_sim.workers.progress import track


def results_of(job: Job, tally: Tally, *, timed: bool = False, written: bool = False) -> Generator[Result]:
    """Every game's result in order. Each is tallied, and each new one logged. With `written`, each has its record."""
    schedule, writer = job.schedule, job.log
    with workers_for(job.settings) as workers:
        shipment = Shipment.of(schedule.game, schedule.bots, job.objects, remote=workers.executor is not None)
        codes = checksums(schedule.game, schedule.bots, job.objects) if writer else {}
        referee = Referee(schedule, Seating(schedule.isolation, shipment), written or writer is not None, timed, codes)
        if writer and writer.log.resume:
            for result in track(referee.already_played(writer), "reading the log"):
                tally.add(result)
                yield result
        if tally.games:
            log().info("resuming", done=tally.games, total=schedule.total)
        slots = schedule.slots(tally.games)
        with referee.seating, closing(_play(referee, slots, workers, job.settings.get("crash_safe", False))) as games:
            # Once each line-up has played, no bot can be refused, and so an old log may go.
            first_deal = list(islice(games, len(schedule.lineups)))
            for result in track(chain(first_deal, games), "playing", schedule.total - tally.games):
                tally.add(result)
                if writer and result.line:
                    writer.write(result.line)
                yield result


def _play(referee: Referee, slots: Iterable[Slot], workers: Workers, crash_safe: bool) -> Generator[Result]:
    schedule = referee.schedule
    if schedule.total == 1 and schedule.only is not None:  # here, where it can be debugged
        return map_batches(referee.play_all, slots, Workers(1))
    users_seats = sum(not is_built_in(schedule.game, bot) for bots in schedule.lineups for bot in bots)
    shielded = crash_safe or (workers.jobs > 1 and not workers.executor)
    if users_seats > 1 or (users_seats and shielded) or any(map(schedule.isolation.covers, schedule.bots)):
        return play_in_passes(referee, slots, workers)
    return map_batches(referee.play_all, slots, workers)
