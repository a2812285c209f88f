"""A hosted game's clock. It knows no game: its caller says whose time is running."""

from typing import Self

from attrs import evolve, frozen


@frozen
class Clock:
    """Each seat's seconds in hand. It starts with the first move, and runs only while a person is to move."""

    left: tuple[float, ...]
    increment: float = 0
    """Added after each of a seat's moves."""
    since: float | None = None
    """When the present turn began, as `time.time` gives it."""
    absent: tuple[int, ...] = ()
    """The seats whose players have yet to come. Their time does not run."""

    def deadline(self, running: int | None) -> float | None:
        """Return when the `running` seat's time is up, or None if no time is being spent."""
        if running is None or self.since is None or running in self.absent:
            return None
        return self.since + self.left[running]

    def read(self, running: int | None, now: float) -> tuple[float, ...]:
        """Return each seat's seconds left."""
        if (deadline := self.deadline(running)) is None:
            return self.left
        return tuple([
            min(each, max(0.0, deadline - now)) if seat == running else each for seat, each in enumerate(self.left)
        ])  # fmt: skip

    def punched(self, running: int | None, now: float, mover: int | None = None) -> Self:
        """Charge the `running` seat for its time, give any `mover` the increment, and begin the next turn."""
        left = [round(each + self.increment * (seat == mover), 3) for seat, each in enumerate(self.read(running, now))]
        return evolve(self, left=tuple(left), since=now)

    def joined(self, seat: int, running: int | None, now: float) -> Self:
        """Let a seat's time run from now on."""
        since = now if seat == running and self.since is not None else self.since
        return evolve(self, since=since, absent=tuple(each for each in self.absent if each != seat))

    def paused(self, seconds: float) -> Self:
        """Give back these seconds of the present turn."""
        return self if self.since is None else evolve(self, since=self.since + seconds)
