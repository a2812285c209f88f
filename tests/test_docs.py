"""The manual's examples run.

A block named after a file is saved as that file. An unnamed Python block is executed. In a console block each
`$ sim` line is run, and the lines under it must be part of what it prints.
"""

import doctest
import re
import runpy
import shlex
from importlib import import_module
from pathlib import Path

import pytest

import turnloom

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
TUTORIALS = ("write-a-bot.md", "add-a-game.md")  # test_tutorials runs these


WITH_EXAMPLES = [
    pytest.param(page, marks=[pytest.mark.slow] * (page.parent != ROOT), id=page.name)
    for page in PAGES
    if page.name not in TUTORIALS
]


@pytest.mark.parametrize("page", WITH_EXAMPLES)
def test_examples(page, sim, tmp_path):
    text = page.read_text(encoding="utf-8")
    for language, name, block in re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        if name:
            (tmp_path / name).write_text(block)
        elif language == "python":
            exec(block, {})
        elif language == "console":
            for example in block.split("$ sim ")[1:]:
                line, *expected = example.splitlines()
                command, _, comment = line.partition("#")
                result = sim("", *shlex.split(command))
                assert result.status == (1 if "exit 1" in comment else 0), result
                assert all(each in result.out for each in expected), result.out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    text = page.read_text(encoding="utf-8")
    for link, anchor in re.findall(r"(?<!`)\[[^\]]+\]\(([^)#: ]*)(?:#([^)]*))?\)", text):
        target = page.parent / (link or page.name)
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings], (link, anchor)


def test_the_api_reference_is_current():
    assert runpy.run_path(ROOT / "docs/make_api.py")["page"]() == (ROOT / "docs/api.md").read_text(), "make reference"


def test_the_examples_in_docstrings():
    tried = 0
    for root in ("core", "sim", "plugins"):
        for path in (ROOT / root).rglob("*.py"):
            if ">>> " in path.read_text(encoding="utf-8"):
                module = import_module(".".join(path.relative_to(ROOT / root).with_suffix("").parts))
                result = doctest.testmod(module, extraglobs={"turnloom": turnloom})
                assert not result.failed, path
                tried += result.attempted
    assert tried > 10
