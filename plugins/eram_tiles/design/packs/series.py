"""One table of a pack that stands for many levels, along a curve."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from attrs import field, frozen

from eram_tiles.boards.shape import Shape
from eram_tiles.design.catalogue import catalogue
from eram_tiles.levels.recipes import template_shape
from turnloom import UsageError, option

_USUAL_GAP = 8
_TILES_A_USE = 6
"""A shape that has been used once more counts as this much further from the size wanted."""


@frozen
class Series:
    id: str
    target: tuple[float, float]
    count: int = option(1, "how many levels", within=range(1, 10_001))
    shapes: str | None = None
    tiles: tuple[int, int] | None = None
    face_down: int | None = None
    relief_every: int = option(5, "levels; 0 for none", within=range(10_001))
    relief: float = 0.15
    max_width: int | None = None
    repeat_after: int | None = None
    reroll: Mapping[str, int] = field(factory=dict)

    def target_at(self, number: int) -> float:
        eased = self.relief if self.relief_every and number > 1 and (number - 1) % self.relief_every == 0 else 0
        return round(min(1, self._along(self.target, number) + eased), 3)

    def choose(self, shapes: Sequence[Named], settled: Mapping[int, str]) -> Iterator[Named | None]:
        """A shape for each level; or None where its name is `settled` already. Raises UsageError."""
        shapes = [each for each in shapes if self.max_width is None or _width(each.shape) <= self.max_width]
        if not (kinds := len({each.name for each in shapes})):
            raise UsageError(f"no shape is as narrow as max_width, {self.max_width} tiles")
        gap = min(_USUAL_GAP, kinds - 1) if self.repeat_after is None else self.repeat_after
        if not 0 <= gap < kinds:
            raise UsageError(f"with {kinds} shapes, repeat_after must be from 0 to {kinds - 1}, not {gap}")
        sizes = [len(each.shape) for each in shapes]
        last_seen, uses = dict[str, int](), Counter[int]()
        for number in range(1, self.count + 1):
            if number in settled:
                last_seen[settled[number]] = number
                yield None
                continue
            wanted = self._along(self.tiles or (min(sizes), max(sizes)), number)
            rested = [place for place, each in enumerate(shapes) if number - last_seen.get(each.name, -gap) > gap]
            place = min(rested, key=lambda each: abs(sizes[each] - wanted) + _TILES_A_USE * uses[each])
            last_seen[shapes[place].name] = number
            uses[place] += 1
            yield shapes[place]

    def _along(self, ends: tuple[float, float], number: int) -> float:
        return ends[0] + (ends[1] - ends[0]) * (number - 1) / max(1, self.count - 1)


class Named(NamedTuple):
    name: str
    shape: Shape


def built_in_shapes() -> list[Named]:
    return [Named(variant.template, template_shape(*variant)) for variant in catalogue()]


def _width(shape: Shape) -> float:
    across = [x for x, _, _ in shape.places]
    return (max(across) - min(across)) / 2 + 1
