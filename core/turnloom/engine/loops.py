"""The engine's move loops, each written once for all games. They are portable, so their buffers are made outside."""

from typing import Any, NamedTuple

from turnloom.endings import MAX_MOVES
from turnloom.engine.positions import END, Position, position_at
from turnloom.engine.views import view_of
from turnloom.portable import Buffer, Ints, portable
from turnloom.rng import next_word, reseed

RANDOM, CANDIDATES, RECALLED = range(3)
"""In place of a policy: any legal move; any of the position's candidates; or the move noted for this view."""
FAILED = -1
"""In place of a count of moves: a policy raised or moved illegally, or a seat had no move."""


class Players(NamedTuple):
    """What the loops need to move for each seat. All but `answers` have an item or a row for each seat."""

    policies: Any
    streams: Any
    options: Any
    memories: Any
    rooms: Any
    """Room for a policy's legal moves. Each seat has its own, as a list of moves may give a hand away."""
    answers: Any
    """The hash table of `answer_place`."""


def call_policy(policy: Any, position: Position, rng: Buffer, options: Any, moves: Buffer, memory: Buffer) -> int:
    """Compiled, `policy` is an address, and an exception comes back as a move of -1."""
    move = policy(view_of(position, position.mover, moves, memory), rng)
    if move is None:
        raise TypeError("the policy returned no move")
    return int(move)


@portable(allocates=False)
def step(position: Position, move: int) -> bool:
    """Make the move, if it is legal."""
    if not position.allows(move):
        return False
    position.apply(move)
    return True


@portable(allocates=False)
def list_moves(position: Position, moves: Buffer) -> int:
    return position.list_moves(moves)


@portable(allocates=False)
def summarise(position: Position, summary: Any) -> None:
    """The ending, or -1 while there is none; the winners, as a bit set; and then each seat's score and payoff."""
    summary[0], summary[1] = position.ending if position.mover == END else -1, 0
    for seat in range(position.players if position.mover == END else 0):
        summary[1] += position.is_winner(seat) << seat
        summary[2 + 2 * seat], summary[3 + 2 * seat] = position.score(seat), position.payoff(seat)


@portable(allocates=False)
def replay(position: Position, moves: Ints, summary: Any) -> int:
    """Returns how many moves were made before one was refused."""
    made = 0
    while made < len(moves) and step(position, moves[made]):
        made += 1
    summarise(position, summary)
    return made


@portable(allocates=False)
def answer_place(position: Position, answers: Buffer) -> int:
    """Where a hash table has the mover's view, followed by 1 + its move. It is never more than half full."""
    key = position.view_hash()
    place = (key >> 24) * 2 % len(answers)
    while answers[place] and answers[place] != key:
        place = (place + 2) % len(answers)
    return place


@portable(allocates=False)
def note_answer(position: Position, answers: Buffer, move: int) -> bool:
    """Returns whether it is news."""
    place = answer_place(position, answers)
    if answers[place]:
        return False
    answers[place], answers[place + 1] = position.view_hash(), 1 + move
    return True


@portable(allocates=False)
def choose(position: Position, policy: Any, rng: Buffer, options: Any, moves: Buffer, memory: Buffer) -> int:
    return call_policy(policy, position, rng, options, moves, memory)


# Four ways to get the mover's move, or FAILED. A loop names the narrowest, which spares compiling the rest.


@portable(allocates=False)
def policy_move(position: Position, players: Players, moves: Buffer) -> int:
    policies, streams, options, memories, rooms, _ = players
    seat = position.mover
    move = call_policy(policies[seat], position, streams[seat], options[seat], rooms[seat], memories[seat])
    return move if position.allows(move) else FAILED


@portable(allocates=False)
def imagined_move(position: Position, players: Players, moves: Buffer) -> int:
    policy, rng = players.policies[position.mover], players.streams[position.mover]
    if policy == CANDIDATES:
        return position._any_candidate(rng, moves)
    return position._any_move(rng, moves) if policy == RANDOM else policy_move(position, players, moves)


@portable(allocates=False)
def played_move(position: Position, players: Players, moves: Buffer) -> int:
    if players.policies[position.mover] == RANDOM:
        return position.random_move(players.streams[position.mover], moves)
    return policy_move(position, players, moves)


@portable(allocates=False)
def played_or_recalled_move(position: Position, players: Players, moves: Buffer) -> int:
    if players.policies[position.mover] != RECALLED:
        return played_move(position, players, moves)
    move: int = players.answers[answer_place(position, players.answers) + 1] - 1
    return move if position.allows(move) else FAILED


@portable(allocates=False)
def play_out(position: Position, next_move: Any, players: Players, moves: Buffer, played: Buffer, limit: int) -> int:
    """Play to the end, or for `limit` moves. Returns the number of moves, which go to `played` if it has room."""
    length = 0
    for seat in range(position.players):
        _clear(players.memories[seat])
    while position.mover != END and length < limit:
        move = next_move(position, players, moves) if 0 <= position.mover < position.players else FAILED
        if move == FAILED:
            return FAILED
        position.apply(move)
        if length < len(played):
            played[length] = move
        length += 1
    return length


@portable(allocates=False)
def _clear(numbers: Buffer) -> None:
    for index in range(len(numbers)):
        numbers[index] = 0


@portable(allocates=False)
def deal_all(like: Position, rows: Any, streams: Ints) -> None:
    """Deal each of the blank positions that lie end to end in `rows`, from its four words of `streams`."""
    for game in range(len(streams) // 4):
        position = position_at(like, rows, game * len(like.words))
        for word in range(4):
            position.rng[word] = streams[4 * game + word]
        position.deal()


@portable(allocates=False)
def open_game(position: Position, seed: int, rng: Buffer, moves: Buffer, played: Buffer) -> int:
    """Fill `played` with the moves that `random` makes from this seed. Returns how many there were before any end."""
    reseed(rng, seed)
    for length in range(len(played)):
        played[length] = position.random_move(rng, moves) if position.mover != END else FAILED
        if not step(position, played[length]):
            return length
    return len(played)


@portable(allocates=False)
def open_all(
    like: Position, rows: Any, starts: Ints, seeds: Ints, rng: Buffer, moves: Buffer, played: Any, lengths: Buffer
) -> None:
    size = len(played) // len(starts)
    for game in range(len(starts)):
        own = played[game * size : (game + 1) * size]
        lengths[game] = open_game(position_at(like, rows, starts[game]), seeds[game], rng, moves, own)


@portable(allocates=False)
def play_all(
    like: Position, next_move: Any, rows: Any, starts: Ints, seeds: Ints, players: Players, moves: Buffer, played: Any,
    limit: int, lengths: Buffer, summaries: Any,
) -> int:  # fmt: skip
    """Play the position at each start, with its seats' streams from `seeds`, until `played` may lack room.

    Returns how many were played. Each game's moves follow the last game's.
    """
    seats, width, written = like.players, len(summaries) // len(starts), 0
    for game in range(len(starts)):
        if 0 < len(played) < written + MAX_MOVES:
            return game
        position = position_at(like, rows, starts[game])
        for seat in range(seats):
            reseed(players.streams[seat], seeds[seat * len(starts) + game])
            if players.policies[seat] != RANDOM and players.policies[seat] != RECALLED:
                _clear(players.rooms[seat])  # a policy that plays move by move begins each game with an empty one
        lengths[game] = length = play_out(position, next_move, players, moves, played[written:], limit)
        summarise(position, summaries[game * width : (game + 1) * width])
        written += max(0, length)
    return len(starts)


@portable(allocates=False)
def repeat(
    position: Position, start: Any, players: Players, moves: Buffer, varied: tuple[Ints, Any], watched: Ints,
    games: int, luck: Buffer, finals: Buffer,
) -> bool:  # fmt: skip
    """Play from one position again and again, and note some words of each last position. Returns whether all ended.

    `varied` is what differs at the start, and its values: a word's place, or `~number` of one of the policy's options.
    In `finals` too, each word's values lie together.
    """
    places, values = varied
    for game in range(games):
        position._reload(start)
        for word in range(4):
            position.rng[word] = next_word(luck)
        for index in range(len(places)):
            if places[index] >= 0:
                position.words[places[index]] = int(values[index * games + game])
            for seat in range(position.players if places[index] < 0 else 0):
                players.options[seat][~places[index]] = values[index * games + game]
        if play_out(position, policy_move, players, moves, moves[:0], MAX_MOVES) == FAILED:
            return False
        for index in range(len(watched)):
            finals[index * games + game] = position.words[watched[index]]
    return True


@portable(allocates=False)
def imagine(position: Position, seen: Any, seat: int, rng: Buffer) -> None:
    """Become a sample of what a seat has `seen`, which is its words and then any plan for its piles, with new luck."""
    position._reload(seen)
    for word in range(4):
        position.rng[word] = next_word(rng)
    position._deal_unseen(seen)
    position.redeal(seat)


@portable(allocates=False)
def playouts(
    position: Position, seen: Any, rng: Buffer, players: Players, moves: Buffer, level: float, first: Ints, count: int,
    totals: Any,
) -> bool:  # fmt: skip
    """Add to `totals` the mover's payoff after each of the `first` moves in turn. Returns whether all could be played.

    A game that does not end pays `level`.
    """
    seat = position.mover
    for game in range(count):
        imagine(position, seen, seat, rng)
        if (
            not step(position, first[game % len(first)])
            or play_out(position, imagined_move, players, moves, moves[:0], MAX_MOVES) == FAILED
        ):
            return False
        totals[game % len(first)] += position.payoff(seat) if position.mover == END else level
    return True
