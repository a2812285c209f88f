from array import array
from collections import Counter

import numpy as np
import pytest

from turnloom import UsageError, choose_seed
from turnloom.portable import runner
from turnloom.rng import below, derive_seed, next_word, shuffle, stream


def test_words_are_sfc32_in_wrapping_arithmetic():
    rng = stream("any")
    a, b, c, counter = (np.array([word], np.uint32) for word in rng)
    for _ in range(1000):
        word = a + b + counter
        a, b, c, counter = b ^ b >> 9, c + (c << 3), (c << 21 | c >> 11) + word, counter + 1
        assert next_word(rng) == word[0]


def test_seeds_are_cut_from_sha_256():
    # SHA-256 of "abc" begins ba7816bf 8f01cfea 414140de 5dae2223 (FIPS 180).
    assert list(stream("abc")) == [0xBA7816BF, 0x8F01CFEA, 0x414140DE, 0x5DAE2223]
    assert derive_seed("abc") == 0xBA7816BF8F01CFEA % 2**53


def test_below_has_no_modulo_bias():
    rng, bound = stream(1), 3 * 2**29  # without rejection, a third of the values would be rarer by a third
    residues = Counter(below(rng, bound) % 3 for _ in range(30_000))
    assert all(9_600 < count < 10_400 for count in residues.values())


def test_compiled_draws_agree():
    one, other = stream(2), stream(2)
    bounds = [1, 2, 7, 1000, 2**31] * 200
    assert [below(one, bound) for bound in bounds] == [runner(below, True)(other, bound) for bound in bounds]


def test_shuffle_reaches_every_order_evenly():
    rng, orders = stream(3), Counter()
    for _ in range(6000):
        items = array("q", [0, 1, 2])
        shuffle(rng, items)
        orders[tuple(items)] += 1
    assert len(orders) == 6
    assert all(880 < count < 1120 for count in orders.values())


@pytest.mark.parametrize("seed", [-1, 2**53, 1.0, True, "1"])
def test_bad_seeds(seed):
    with pytest.raises(UsageError, match="seed must be"):
        choose_seed(seed)
