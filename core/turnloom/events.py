"""Structured logging. It follows the host's structlog configuration, or else writes to standard error."""

import sys
from typing import Any


def log() -> Any:
    """A logger. Give it a fixed event, and the particulars as fields."""
    import structlog  # slow to import, so only when there is something to say

    if structlog.is_configured():
        return structlog.get_logger("turnloom")
    # Not PrintLogger, which would write to standard output if it was imported while that was redirected.
    renderer = structlog.dev.ConsoleRenderer(colors=False, sort_keys=False)
    writer = structlog.ReturnLogger() if sys.stderr.closed else structlog.WriteLogger(sys.stderr)
    return structlog.wrap_logger(writer, processors=[structlog.processors.add_log_level, renderer])
