"""How two versions of a pack differ."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

from eram_tiles.levels.locks import LockedLevel


class Change(NamedTuple):
    id: str
    kinds: tuple[str, ...]
    """Of `added`, `removed`, `moved` and `changed`."""
    old_level: int | None
    new_level: int | None
    old_win_rate: float | None
    new_win_rate: float | None

    def __str__(self) -> str:
        said = [f"moved from {self.old_level}" if kind == "moved" else kind for kind in self.kinds]
        if "changed" in self.kinds and self.old_win_rate is not None and self.new_win_rate is not None:
            said[-1] += f", {round(100 * (self.new_win_rate - self.old_win_rate)):+} points"
        return "; ".join(said)


KINDS = ("added", "removed", "moved", "changed")


def changes(old: Sequence[LockedLevel], new: Sequence[LockedLevel]) -> list[Change]:
    """In the new order, and then the removed."""
    before, after = ({each.id: (number, each) for number, each in enumerate(levels, 1)} for levels in (old, new))
    out_of_order, found = set(moved(list(before), list(after))), []
    for id in after | before:
        (old_number, was), (new_number, now) = before.get(id, (None, None)), after.get(id, (None, None))
        changed = was and now and (was.digest, was.target, was.rules) != (now.digest, now.target, now.rules)
        if kinds := tuple(
            [kind for kind, so in zip(KINDS, (not was, not now, id in out_of_order, changed), strict=True) if so]
        ):
            rates = [None if each is None else each.win_rate for each in (was, now)]
            found.append(Change(id, kinds, old_number, new_number, *rates))
    return found


def moved(before: list[str], after: list[str]) -> list[str]:
    """The fewest ids whose moving explains the new order, and so none that others have only pushed along."""
    places, ends, paths = {each: place for place, each in enumerate(before)}, list[int](), list[Any]()
    kept = [each for each in after if each in places]
    for each in kept:  # the longest rising subsequence, by patience sorting
        pile = bisect_left(ends, places[each])
        ends[pile : pile + 1], paths[pile : pile + 1] = [places[each]], [(each, paths[pile - 1] if pile else None)]
    stayed, path = set(), paths[-1] if paths else None
    while path:
        stayed.add(path[0])
        path = path[1]
    return [each for each in kept if each not in stayed]
