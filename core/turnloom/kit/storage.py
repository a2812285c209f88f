"""Where saved data lives, and how SQLite must be set to keep it."""

import os
from pathlib import Path

import platformdirs

DURABLE = ("PRAGMA synchronous = EXTRA", "PRAGMA fullfsync = ON")
"""Without these a commit can be lost to a power cut: in the first case with its journal, in the second on macOS."""


def data_folder() -> Path:
    return Path(os.environ.get("TURNLOOM_DATA") or platformdirs.user_data_dir("turnloom", appauthor=False))
