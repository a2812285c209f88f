"""The secrets that some clues leave possible. They form a tree, which later games walk again."""

from functools import lru_cache
from random import Random

from codebreaker_master.notation import Guess, guess_of
from codebreaker_master.position import POOL
from codebreaker_master.rules import Clue, Row, Rows, Size, pegs_of
from codebreaker_master.search import kernels
from codebreaker_master.search.choosing import choose, split
from codebreaker_master.search.criteria import Criterion
from codebreaker_master.search.kernels import Numbers, code_of
from turnloom.portable import runner

_MOST_BYTES = 300_000_000


class Node:
    __slots__ = ("_children", "_choices", "_splits", "played", "secrets", "size")

    def __init__(self, size: Size, secrets: Numbers, played: int) -> None:
        self.size, self.secrets = size, secrets
        self.played = played
        """The colours guessed so far, as a bit set."""
        self._choices: dict[Criterion, tuple[Guess, bool]] = {}
        self._splits: dict[str, tuple[Numbers, list[int], int]] = {}
        self._children: dict[tuple[str, Clue], Node] = {}

    def after(self, guess: Row, clue: Clue) -> "Node":
        child = self._children.get(key := (guess.text, clue))
        if child is None:
            if guess.text not in self._splits:
                ordered, bounds = split(self.secrets, self.size.pegs, guess.number)
                self._splits[guess.text] = ordered, bounds.tolist(), sum({1 << peg for peg in guess.pegs})
                _tree.spend(ordered.nbytes + 2000)
            ordered, starts, colours = self._splits[guess.text]
            code = code_of(clue)
            child = Node(self.size, ordered[starts[code] : starts[code + 1]], self.played | colours)
            self._children[key] = child
            _tree.spend(1000)
        return child

    def choice(self, criterion: Criterion) -> tuple[Guess, bool]:
        """The guess to play, and whether it was chosen exactly. Some secret must be possible."""
        if criterion not in self._choices:
            number, exact = choose(self.size, self.secrets, self.played, criterion)
            self._choices[criterion] = guess_of(number, self.size.pegs), exact
        return self._choices[criterion]

    def secret(self, index: int) -> Row:
        return Row(pegs_of(int(self.secrets[index])))

    def pool(self, rng: Random) -> list[int]:
        """The secrets' numbers; or of very many, as many as a search can afford."""
        count = len(self.secrets)
        return list(self.secrets[sorted(rng.sample(range(count), POOL)) if count > POOL else slice(None)].tolist())


class _Tree:
    """Forgets all nodes when they take too much memory. No answer depends on what is remembered."""

    def __init__(self) -> None:
        self.roots: dict[Size, Node] = {}
        self._spent = 0

    def spend(self, size: int) -> None:
        self._spent += size
        if self._spent > _MOST_BYTES:
            self.roots, self._spent = {}, 0


_tree = _Tree()


def node_at(size: Size, rows: Rows = ()) -> Node:
    found = _tree.roots.get(size)
    if found is None:
        found = _tree.roots[size] = Node(size, _every_secret(size), 0)
    for guess, clue in rows:
        found = found.after(guess, clue)
    return found


@lru_cache(maxsize=2)
def _every_secret(size: Size) -> Numbers:
    return runner(kernels.list_secrets, True)(*size, size.secrets)
