"""The licence texts of all that a bundle redistributes, as one document."""

import re
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution
from importlib.resources import files

_LICENCE_FILE = re.compile(r"\.dist-info/licenses/|(^|/)(LICEN[CS]E|COPYING|NOTICE)[^/]*(?<!\.py)(?<!\.pyc)$")
_RULE = "=" * 79


def licences(distributions: Iterable[Distribution]) -> str:
    """Join the notices of Pyodide's parts, which its npm package lacks, and those that each distribution ships."""
    notices = sorted(files(__package__).joinpath("notices").iterdir(), key=lambda each: each.name)
    sections = [each.read_text(encoding="utf-8") for each in notices]
    for each in sorted(distributions, key=lambda each: each.name.lower()):
        if texts := list(_texts(each)):
            sections.append("\n\n".join([f"{each.name} {each.version}, in game.zip", *texts]))
    return "This site includes the following software.\n" + "".join(f"\n{_RULE}\n{each}\n" for each in sections)


def _texts(distribution: Distribution) -> Iterator[str]:
    for field in ("License-Expression", "License"):
        yield from (f"Licence: {each}" for each in distribution.metadata.get_all(field, []))
    for file in sorted(distribution.files or ()):
        if _LICENCE_FILE.search(file.as_posix()):
            yield file.read_binary().decode(errors="replace")
