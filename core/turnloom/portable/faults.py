"""Carries the faults of a function up through all its callers, so that one error can list them all.

Numba wraps a callee's error in errors of its own, and keeps only the text. So that text is the number of a report.
"""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from numba.core import errors

from turnloom.portable.advice import Fault


class Report(NamedTuple):
    """Why a function cannot be compiled."""

    faults: tuple[Fault, ...]
    """The function's own, and those of all that it calls."""
    is_numbas: bool
    """Whether Numba failed at any of them, as a broken release of it would. Otherwise Turnloom refused them all."""
    returns: Any = None
    """The type that the function would return, if that is known. With it, the rest of a caller can be checked."""

    def as_error(self) -> Exception:
        _reports.append(self)
        return errors.TypingError(f"<report {len(_reports) - 1} of Turnloom>")


_reports: list[Report] = []


def reports_in(error: Exception) -> list[Report]:
    return [_reports[int(number)] for number in re.findall(r"<report (\d+) of Turnloom>", str(error))]


def merged(reports: Iterable[Report]) -> Report:
    reports = list(reports)
    faults = dict.fromkeys(fault for report in reports for fault in report.faults)
    return Report(tuple(faults), any(report.is_numbas for report in reports))
