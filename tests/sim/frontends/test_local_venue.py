from break_the_code.notation import guess_of
from installing import BY_HAND, install
from turnloom_sim.frontends.local_venue import LocalVenue


def uncover(venue):
    """Returns whether the screen was covered."""
    if (dialog := venue.scene().dialog) and dialog.buttons[0].name == "cover":
        venue.press("cover", {})
    covered = venue.scene().board is None
    venue.press("ready", {})
    return covered


def test_the_screen_is_covered_before_a_duels_code_is_typed():
    venue = LocalVenue("duel", {}, ["human"], 1)
    for move in ("code 12345", "guess 12345"):
        assert uncover(venue)
        venue.play(venue.scene().board.game.parse(move))
    assert (venue.scene().board, venue.scene().dialog.guarded) == (None, True)


def test_the_screen_is_covered_as_soon_as_a_rematch_is_dealt():
    venue = LocalVenue("btc", {"rematch": True}, ["human"], 1)
    for seat in (0, 1):
        assert uncover(venue)
        venue.play(guess_of(venue._hosted.state.layout.hands[1 - seat]))
    assert (venue.scene().board, venue.scene().dialog.title) == (None, "Player 1's turn")


def test_bots_can_be_watched_in_a_game_that_has_no_spectators(tmp_path, monkeypatch):
    install(BY_HAND, [], tmp_path, monkeypatch)
    assert LocalVenue("tricks", {}, ["random", "random"], 1).scene().board.view.player == 0
