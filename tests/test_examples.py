import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import turnloom
from drills import certificate
from eram_tiles.progress import Profile

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_the_console_example_saves_and_resumes(tmp_path):
    def play(typed):
        command = [sys.executable, EXAMPLES / "console.py", "master", tmp_path / "save"]
        return subprocess.run(command, input=typed, capture_output=True, text=True, check=True).stdout

    assert "is not a move" in play("guess 1111\nnonsense\n")
    secret = turnloom.resume((tmp_path / "save").read_text()).deal.secret
    assert "You win" in play(f"guess {secret}\n")


@pytest.mark.slow
def test_the_desktop_example_clears_a_level_by_clicks(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    example = runpy.run_path(str(EXAMPLES / "desktop.py"))
    pygame = example["pygame"]
    pygame.font.init()
    with Profile() as profile:
        window, selected = example["Window"](profile), None
        centres = {str(tile.number): box.center for box, tile in window.places()}
        for verb, *tiles in map(str.split, certificate(1)):
            for tile in [tile for tile in tiles if tile != selected]:
                pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, button=1, pos=centres[tile]))
            selected = tiles[0] if verb == "flip" else None
        pygame.event.post(pygame.event.Event(pygame.QUIT))
        window.run()
        assert (profile.level, window.message) == (2, "Cleared. Click to go on.")
    pygame.quit()
