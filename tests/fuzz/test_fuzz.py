from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edits import try_edits
from fuzz_targets import SEEDS


@pytest.mark.parametrize("target", SEEDS, ids=lambda target: target.__name__)
@settings(max_examples=150)
@given(data=st.data())
def test_only_our_own_errors_leave_a_parser(target, data):
    seed = data.draw(st.sampled_from(SEEDS[target]))
    start, length = data.draw(st.integers(0, len(seed))), data.draw(st.integers(0, 4))
    target(
        seed[:start] + data.draw(st.binary(max_size=6) | st.text(max_size=3).map(str.encode)) + seed[start + length :]
    )


@pytest.mark.slow
def test_an_edited_record_is_accepted_only_if_it_is_truly_valid():
    accepted = try_edits(3000, Random(1))
    assert accepted["with its digest"] < accepted["without"] < 1500
