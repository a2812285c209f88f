"""The published cases of the four games, through `sim replay`."""

import json

import pytest

from paths import DATA

CASES = [json.loads(line) for line in (DATA / "rules.jsonl").read_text().splitlines()]


def within(expected, found):
    if isinstance(expected, dict):
        return isinstance(found, dict) and all(key in found and within(expected[key], found[key]) for key in expected)
    if isinstance(expected, list):
        return len(expected) == len(found) and all(map(within, expected, found, strict=True))
    return expected == found


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case, sim, tmp_path):
    (tmp_path / "case.jsonl").write_text(json.dumps(case["record"]))
    result = sim("replay case.jsonl --json")
    assert within(case["expect"], result.json), result.out
    assert result.status == bool(case["expect"]["error"])
