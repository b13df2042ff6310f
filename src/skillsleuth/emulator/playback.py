"""The audio player, and the requests that tell a skill what it is doing."""

from skillsleuth.emulator.exchange import Exchange
from skillsleuth.emulator.responses import Response
from skillsleuth.emulator.state import Player
from skillsleuth.files.json_shapes import as_text, dig
from skillsleuth.model import limits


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
    # A skill that starts a new stream each time one starts would never stop.
    exchange.player_events += 1
    if exchange.player_events <= limits.MAX_PLAYER_EVENTS and (response := exchange.call(request)):
        follow_audio_directives(exchange, response)
