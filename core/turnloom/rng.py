"""Random numbers that are the same on every machine and in every release, as levels and logs must be.

The generator is Chris Doty-Humphrey's sfc32, in masked 32-bit arithmetic. Its state is a buffer of four
words, so it runs inside portable functions.
"""

import hashlib
import secrets
import struct
from array import array
from collections.abc import Iterable

from turnloom.data import whole_number
from turnloom.portable import Buffer, portable

MAX_SEED = 2**53 - 1  # the largest integer that every JSON reader keeps exactly
DRAWS = 3
"""The word of a stream that counts its draws."""
_SEEDS = range(MAX_SEED + 1)
_TOTALS = range(2**20 + 1)
_WORD = 0xFFFFFFFF
_DRAWN_FROM_ONE_HASH = 40


def choose_seed(seed: int | None) -> int:
    """The seed, checked; or a new one from the operating system when there is none."""
    return secrets.randbelow(MAX_SEED + 1) if seed is None else whole_number(seed, "seed", _SEEDS)


def derive_seed(*labels: int | str) -> int:
    """A seed from which neither the labels nor any sibling seed can be worked out."""
    return int.from_bytes(_hash(labels)[:8], "big") & MAX_SEED


def stream(*labels: int | str) -> Buffer:
    """A generator's state. Different labels give independent streams."""
    return array("q", struct.unpack(">4I", _hash(labels)[:16]))


def derive_seeds(before: str, numbers: Iterable[int], after: str) -> list[int]:
    """`derive_seed(before, number, after)` of each number, twice as quickly."""
    form, sha256 = f"{before}/%d/{after}".encode(), hashlib.sha256
    digests = b"".join([sha256(form % number).digest() for number in numbers])
    return [word & MAX_SEED for word in struct.unpack(f">{len(digests) // 8}Q", digests)[::4]]


def streams(label: str, numbers: Iterable[int]) -> Buffer:
    """`stream(label, number)` of each number, end to end."""
    form, sha256 = f"{label}/%d".encode(), hashlib.sha256
    digests = b"".join([sha256(form % number).digest()[:16] for number in numbers])
    return array("q", struct.unpack(f">{len(digests) // 4}I", digests))


def draw(count: int, total: int, *labels: int | str) -> list[int]:
    """`count` of `range(total)`, in an order that the labels decide. Raises UsageError if there are too few.

    >>> draw(5, 52, "poker", 1)
    [0, 12, 37, 26, 32]
    """
    total = whole_number(total, "total", _TOTALS)
    count, items = whole_number(count, "count", range(total + 1)), list(range(total))
    if total > _DRAWN_FROM_ONE_HASH:
        shuffle(stream(*labels), items)
        return items[:count]
    # One hash is several times quicker than `shuffle`, and favours no order by as much as 1 part in 2^90.
    number, order = int.from_bytes(_hash(labels), "big"), []
    for left in range(total, total - count, -1):
        number, place = divmod(number, left)
        order.append(items.pop(place))
    return order


def _hash(labels: tuple[int | str, ...]) -> bytes:
    return hashlib.sha256((("%s/" * len(labels))[:-1] % labels).encode()).digest()


@portable(allocates=False)
def next_word(rng: Buffer) -> int:
    """The next 32 bits."""
    b, c, counter = rng[1], rng[2], rng[3]
    word = (rng[0] + b + counter) & _WORD
    rng[0] = b ^ (b >> 9)
    rng[1] = (c + (c << 3)) & _WORD
    rng[2] = ((c << 21 | c >> 11) + word) & _WORD
    rng[3] = (counter + 1) & _WORD
    return word


@portable(allocates=False)
def reseed(rng: Buffer, seed: int) -> None:
    """Start a stream from a seed, without a hash. The first dozen words are spent to mix it."""
    rng[0], rng[1], rng[2], rng[3] = 0, seed & _WORD, seed >> 32 & _WORD, 1
    for _ in range(12):
        next_word(rng)


@portable(allocates=False)
def below(rng: Buffer, bound: int) -> int:
    """Exactly uniform over `range(bound)`, for a bound up to 2^31, by Lemire's method."""
    while True:
        product = next_word(rng) * bound
        low = product & _WORD
        if low >= bound or low >= (_WORD + 1) % bound:
            return product >> 32


@portable(allocates=False)
def shuffle(rng: Buffer, items: Buffer) -> None:
    """In place, each order equally likely."""
    for last in range(len(items) - 1, 0, -1):
        other = below(rng, last + 1)
        items[last], items[other] = items[other], items[last]
