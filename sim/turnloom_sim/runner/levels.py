"""Sets of level numbers, as `--levels` writes them."""

import re
from collections.abc import Iterator
from itertools import chain

from attrs import frozen

from turnloom.errors import UsageError, quote


@frozen
class Levels:
    """Level numbers, rising and each once, without a list of them."""

    spans: tuple[range, ...]

    def __iter__(self) -> Iterator[int]:
        return chain.from_iterable(self.spans)

    def __len__(self) -> int:
        return sum(map(len, self.spans))

    def __str__(self) -> str:
        return ",".join(f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in self.spans)

    def after(self, count: int) -> Iterator[int]:
        """All but the first `count`, without stepping through those."""
        for span in self.spans:
            yield from span[count:]
            count = max(0, count - len(span))

    def index(self, level: int) -> int:
        """Return how many of these levels come before this one."""
        return sum(len(range(span.start, min(span.stop, level))) for span in self.spans)

    @property
    def last(self) -> int:
        return self.spans[-1][-1]


def read_levels(text: str) -> Levels:
    """From text such as `1-5,9`. Raises UsageError."""
    ends = []
    for part in text.split(","):
        found = re.fullmatch(r"\s*([0-9]{1,18})\s*(?:[-\N{EN DASH}]\s*([0-9]{1,18})\s*)?", part)
        if not found:
            raise UsageError(f"write levels as numbers and ranges, such as 1-5,9, not {quote(text)}")
        first, last = int(found[1]), int(found[2] or found[1])
        if first > last:
            raise UsageError(f"the range {first}-{last} is reversed: write {last}-{first}")
        if first == 0:
            raise UsageError("there is no level 0: levels start at 1")
        ends.append((first, last))
    spans: list[range] = []
    for first, last in sorted(ends):
        if spans and first <= spans[-1].stop:
            spans[-1] = range(spans[-1].start, max(spans[-1].stop, last + 1))
        else:
            spans.append(range(first, last + 1))
    return Levels(tuple(spans))
