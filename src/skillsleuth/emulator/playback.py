"""The audio player, and the requests that tell a skill what it is doing."""

from skillsleuth.emulator.exchange import Exchange
from skillsleuth.emulator.responses import Response
from skillsleuth.emulator.state import Json, Player, User
from skillsleuth.files.json_shapes import as_text, dig
from skillsleuth.model import limits
from skillsleuth.model.action import Gesture, GestureKind

_FAILS = Gesture(GestureKind.EVENT, "the stream fails")
_WHILE_PLAYING = ("next", "previous", "pause")


def player_gestures(user: User) -> list[Gesture]:
    """The buttons of a remote control or a screen, which reach the skill that played last."""
    if user.player is None or user.session or user.offer:
        return []
    if user.player.activity != "PLAYING":
        return [Gesture(GestureKind.PRESS, "play")]
    return [*(Gesture(GestureKind.PRESS, button) for button in _WHILE_PLAYING), _FAILS]


def use_player(exchange: Exchange, gesture: Gesture) -> None:
    player = exchange.user.player
    assert player is not None
    if gesture == _FAILS:
        state = {"token": player.tokens[0], "offsetInMilliseconds": 0, "playerActivity": "PLAYING"}
        error = {"type": "MEDIA_ERROR_SERVICE_UNAVAILABLE", "message": "The stream was lost."}
        exchange.update_user(player=Player(player.tokens[:1], "STOPPED"))
        request = {"type": "AudioPlayer.PlaybackFailed", "token": player.tokens[0]}
        _tell(exchange, {**request, "error": error, "currentPlaybackState": state})
    else:
        _tell(exchange, {"type": f"PlaybackController.{gesture.target.title()}CommandIssued"})


def follow_audio_directives(exchange: Exchange, response: Response) -> None:
    for directive in response.directives:
        player = exchange.user.player
        playing = player if player and player.activity == "PLAYING" else None
        if directive.get("type") == "AudioPlayer.Play":
            token = as_text(dig(directive, "audioItem.stream.token"))
            if playing and directive.get("playBehavior") == "ENQUEUE":
                exchange.update_user(player=Player((*playing.tokens, token)))
            elif playing and directive.get("playBehavior") == "REPLACE_ENQUEUED":
                exchange.update_user(player=Player((playing.tokens[0], token)))
            else:
                _announce(exchange, "PlaybackStarted", Player((token,)))
        elif playing and directive.get("clearBehavior") == "CLEAR_ENQUEUED":
            exchange.update_user(player=Player(playing.tokens[:1]))
        elif playing and directive.get("type") in ("AudioPlayer.Stop", "AudioPlayer.ClearQueue"):
            _announce(exchange, "PlaybackStopped", Player(playing.tokens[:1], "STOPPED"))


def finish_stream(exchange: Exchange) -> None:
    player = exchange.user.player
    if player is None or player.activity != "PLAYING":
        return
    _announce(exchange, "PlaybackNearlyFinished", player)
    tokens = (exchange.user.player or player).tokens
    _announce(exchange, "PlaybackFinished", Player(tokens[:1], "FINISHED"))
    if tokens[1:]:
        _announce(exchange, "PlaybackStarted", Player(tokens[1:]))


def _announce(exchange: Exchange, event: str, player: Player) -> None:
    exchange.update_user(player=player)
    request = {"type": f"AudioPlayer.{event}", "token": player.tokens[0], "offsetInMilliseconds": 0}
    _tell(exchange, request)


def _tell(exchange: Exchange, request: Json) -> None:
    # A skill that starts a new stream each time one starts would never stop.
    exchange.player_events += 1
    if exchange.player_events <= limits.MAX_PLAYER_EVENTS and (response := exchange.call(request)):
        follow_audio_directives(exchange, response)
