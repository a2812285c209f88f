"""ERAM on the engine: the board and the tray. Tools are played by `state`, and in bulk by `tools`."""

from functools import lru_cache

from eram_tiles import rules
from eram_tiles.boards.board import DealtBoard
from eram_tiles.boards.shape import Shape
from eram_tiles.rules import DOWN, FLIP, FREE, FREE_COUNT, GONE, MATCH, TAKE, TRAY, pack, unpack
from turnloom import engine
from turnloom.portable import Buffer, Ints, portable


class Board(engine.Position):
    """A move is a number that `rules.pack` makes. A policy may call the methods that read no `faces`."""

    pairs_only: int = engine.public()
    undos: int = engine.public()
    hints: int = engine.public()
    shuffles: int = engine.public()
    undoable: int = engine.public()
    """The takes and matches that stand since the last shuffle."""
    tableau: Buffer = engine.public("tableau_size")
    """As `rules` lays it out."""
    known: Buffer = engine.public("tile_count")
    """Per tile, the number of its face if the player has seen it since the last shuffle, or else 0."""
    links: Buffer = engine.public("link_count")
    tiles_under: Buffer = engine.public("tile_count")
    spots: Buffer = engine.public("tile_count")
    """Per tile, as `Shape.spots`."""
    faces: Buffer = engine.hidden("tile_count")

    score_range = (0, 1)

    @portable(allocates=False)
    def is_legal(self, move: int) -> bool:
        verb, first, second = unpack(move)
        well_formed = first < second if verb == MATCH else verb < MATCH and first == second
        return well_formed and not rules.refusal(self.tableau, self.known, self.pairs_only != 0, verb, first, second)

    @portable(allocates=False)
    def apply(self, move: int) -> None:
        links, tableau, faces, (verb, first, second) = self.links, self.tableau, self.faces, unpack(move)
        rules.play(links, tableau, faces, verb, first, second)
        rules.reveal(links, tableau, faces, self.known, first)
        if verb == MATCH:
            rules.reveal(links, tableau, faces, self.known, second)
        self.undoable += verb != FLIP
        self.settle()

    def score(self, seat: int) -> int:
        return int(self.ending == rules.CLEARED)

    @portable(allocates=False)
    def list_moves(self, moves: Buffer) -> int:
        """Flips and takes by rising tile, and then the matches, face by face."""
        tableau, known, count = self.tableau, self.known, 0
        # The free tiles that are face up wait at the far end of `moves`.
        start = end = len(moves) - len(known)
        for tile in range(len(known)):
            mark = tableau[tile]
            if not mark & (GONE | 7 * rules.COVER) and rules.is_free(mark):
                moves[end], moves[count] = tile, pack(FLIP if mark & DOWN else TAKE, tile, tile)
                end += not mark & DOWN
                count += mark & DOWN != 0 or not self.pairs_only
        waiting = rules.free_faces(tableau, known)[1] if rules.has_room(tableau[TRAY]) else 0
        for place in range(start, end):
            face = known[moves[place]]
            if waiting >> face & 1:
                waiting ^= 1 << face
                for one in range(place, end):
                    for other in range(one + 1, end if known[moves[one]] == face else 0):
                        if known[moves[other]] == face:
                            moves[count] = pack(MATCH, moves[one], moves[other])
                            count += 1
        return count

    def most_moves(self) -> int:
        return len(self.known) * (len(self.known) + 3) // 2 + 2 * rules.FACES  # with some `scratch` to spare

    @portable(allocates=False)
    def candidates(self, rng: Buffer, moves: Buffer) -> int:
        """One flip, as flips cost nothing; or else the moves that break a pair; or else any."""
        tile = rules.first_face_down(self.tableau)
        if tile >= 0:
            moves[0] = pack(FLIP, tile, tile)
            return 1
        count, breaking = self.list_moves(moves), 0
        for index in range(count):
            verb, tile, _ = unpack(moves[index])
            if verb == MATCH or self.holds(self.known[tile]):
                moves[breaking] = moves[index]
                breaking += 1
        return breaking or count

    def free_count(self) -> int:
        return self.tableau[FREE_COUNT]

    def free_tile(self, index: int) -> int:
        """The free tiles stand in the order that they came free."""
        return self.tableau[FREE - index]

    def is_down(self, tile: int) -> bool:
        return self.tableau[tile] & DOWN != 0

    def held(self) -> int:
        """How many of the tray's slots are."""
        return rules.held(self.tableau[TRAY])

    def holds(self, face: int) -> bool:
        return rules.holds(self.tableau[TRAY], face)

    def can_use(self, tool: int) -> bool:
        """Whether UNDO, HINT or SHUFFLE is sure to be allowed. With pairs only, a shuffle may find no solution."""
        if tool == rules.UNDO:
            return self.undos > 0 and self.undoable > 0
        return self.hints > 0 if tool == rules.HINT else self.shuffles > 0 and not self.pairs_only

    @portable(allocates=False)
    def settle(self) -> None:
        """End the game, if the rules say so."""
        ending = rules.ending(self.tableau, self.faces, self.pairs_only != 0)
        if ending != rules.PLAYING:
            self.finish(ending)

    @portable(allocates=False)
    def lay_out(self, faces: Ints, down: Ints) -> None:
        """Deal onto a bare shape."""
        tableau, known, own = self.tableau, self.known, self.faces
        for tile in range(len(own)):
            tableau[tile] |= DOWN * down[tile]
            own[tile], known[tile] = faces[tile], faces[tile] * rules.is_visible(tableau[tile])
        self.settle()


def sizes_of(shape: Shape, blocking: str) -> dict[str, int]:
    links, start = shape.wiring(blocking)
    return {"tile_count": len(shape), "link_count": len(links), "tableau_size": len(start)}


@lru_cache(maxsize=1024)
def bare(shape: Shape, blocking: str, pairs_only: bool) -> bytes:
    """The words of a `Board` whose tiles have no faces yet."""
    position, (links, start) = Board.blank(1, **sizes_of(shape, blocking)), shape.wiring(blocking)
    position.move_limit, position.pairs_only = rules.MOVE_LIMIT, pairs_only
    position.links[:], position.tableau[:], position.tiles_under[:] = links, start, shape.tiles_under
    position.spots[:] = shape.spots
    return bytes(position.words)


def first_position(board: DealtBoard, blocking: str, pairs_only: bool, compiled: bool) -> Board:
    """It has no tools yet."""
    words = bytearray(bare(board.shape, blocking, pairs_only))
    engine.runner(_lay_out, Board, compiled)(words, board.faces, board.down)
    return Board(words)


@portable(allocates=False)
def _lay_out(position: Board, faces: Ints, down: Ints) -> None:
    position.lay_out(faces, down)
