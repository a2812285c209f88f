"""ERAM Tiles in a window, on the saved profile: pip install pygame-ce, then python examples/desktop.py

Click tiles, or the tray. U, H and S spend a tool. It holds no rules: the controls say what a click means.
"""

import pygame

import turnloom
from eram_tiles import Tile
from eram_tiles.art import INKS, NAMES
from eram_tiles.progress import BoardChanged, Profile

HALF, LIFT, SIZE = 33, 5, (940, 760)
TRAY = pygame.Rect(330, 14, 280, 76)
TOOLS = {pygame.K_u: "undo", pygame.K_h: "hint", pygame.K_s: "shuffle"}


class Window:
    def __init__(self, profile: Profile) -> None:
        self.profile, self.screen, self.font = profile, pygame.display.set_mode(SIZE), pygame.font.Font(None, 20)
        self.begin(profile.open())

    def begin(self, state: turnloom.State) -> None:
        self.state, self.message = state, ""
        self.controls = turnloom.controls(state.game, state.observe(0))
        tiles = state.game.start().observe(0).tiles  # the whole shape, to centre it
        self.left = (SIZE[0] - HALF * (max(tile.x for tile in tiles) + 2)) // 2

    def tap(self, part: str | None) -> None:
        if self.state.outcome:
            self.begin(self.profile.open() if self.state.outcome.winners else self.profile.retry())
        elif part:
            action, cues = self.controls.tap(part)
            self.message = " ".join(cue.text or "That tile is blocked." for cue in cues)
            if action:
                self.play(action)

    def play(self, action: turnloom.Action) -> None:
        try:
            self.state = self.profile.play(action).state
        except BoardChanged:
            self.begin(self.profile.open())
            return
        self.controls.show(self.state.observe(0))
        if str(action) == "hint":
            advice = turnloom.hint(self.state)
            self.message = str(advice)
            if advice.move:
                self.controls.suggest(advice.move)
        if self.state.outcome:
            self.message = f"{'Cleared' if self.state.outcome.winners else 'The tray is full'}. Click to go on."

    def places(self) -> list[tuple[pygame.Rect, Tile]]:
        """From the bottom up."""
        tiles = sorted(self.state.observe(0).tiles, key=lambda tile: tile.z)
        corners = [(self.left + tile.x * HALF - tile.z * LIFT, 135 + tile.y * HALF - tile.z * LIFT) for tile in tiles]
        return [
            (pygame.Rect(corner, (2 * HALF - 2, 2 * HALF - 2)), tile)
            for corner, tile in zip(corners, tiles, strict=True)
        ]

    def part_at(self, point: tuple[int, int]) -> str | None:
        under = [f"tile {tile.number}" for box, tile in self.places() if box.collidepoint(point)]
        return under[-1] if under else "tray" if TRAY.collidepoint(point) else None

    def draw(self) -> None:
        view = self.state.observe(0)
        self.screen.fill("#123c38")
        pygame.draw.rect(self.screen, "#b3261e" if view.last_slot else "#4a3317", TRAY, border_radius=10)
        for slot, face in enumerate(view.tray):
            self.draw_tile(pygame.Rect(TRAY.x + 6 + 68 * slot, TRAY.y + 6, 64, 64), face, "#fffdf4")
        for box, tile in self.places():
            marked = tile.number == self.controls.selected or tile.number in self.controls.advised
            self.draw_tile(box, tile.face, "#ffe28a" if marked else "#fffdf4" if tile.free else "#a8a390")
        tools = f"Undo {view.tools.undos}, Hint {view.tools.hints}, Shuffle {view.tools.shuffles}."
        line = f"Level {view.options.level}.   {tools}   {self.message}"
        self.screen.blit(self.font.render(line, True, "white"), (16, SIZE[1] - 24))
        pygame.display.flip()

    def draw_tile(self, box: pygame.Rect, face: str | None, colour: str) -> None:
        pygame.draw.rect(self.screen, "#6d5a38", box.move(3, 3), border_radius=7)
        pygame.draw.rect(self.screen, colour, box, border_radius=7)
        label = self.font.render(NAMES[face][:8] if face else "?", True, INKS[face] if face else "black")
        self.screen.blit(label, label.get_rect(center=box.center))

    def run(self) -> None:
        self.draw()
        while (event := pygame.event.wait()).type != pygame.QUIT:
            if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                self.tap(self.part_at(event.pos))
            elif event.type == pygame.KEYDOWN:
                self.tap(TOOLS.get(event.key))
            self.draw()


if __name__ == "__main__":
    pygame.init()
    with Profile() as saved:
        Window(saved).run()
