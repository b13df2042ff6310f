"""A player's buttons and events, and whose fault it is when one of them fails."""

import json

from skillsleuth.model.action import action_of
from tests.support.commands import run_command
from tests.support.skills import OPEN, intent, manifest, model, talk, write_skill

RADIO = """
    def play(token):
        stream = {"token": token, "url": "https://media.example.com/tale.mp3"}
        return [{"type": "AudioPlayer.Play", "playBehavior": "REPLACE_ALL", "audioItem": {"stream": stream}}]

    def handler(event, context):
        if name(event) in ("LaunchRequest", "AMAZON.HelpIntent"):
            return say("Shall I play a tale?")
        if name(event) == "Play":
            return say("Here it is.", True, directives=play("one"))
        if name(event) == "Broken":
            return say(event["tale"])
        if name(event) == "AudioPlayer.PlaybackStarted" and %r:
            return event["session"]
        if name(event) == "PlaybackController.PreviousCommandIssued":
            return say("Going back.", True)
        if name(event) == "PlaybackController.PlayCommandIssued":
            raise LookupError("Unable to find a suitable request handler")
        directives = {
            "PlaybackController.NextCommandIssued": play("two"),
            "PlaybackController.PauseCommandIssued": [{"type": "AudioPlayer.Stop"}],
        }
        return {"version": "1.0", "response": {"directives": directives.get(name(event), [])}}
"""


def radio(folder, *, needs_session=False):
    return write_skill(
        folder,
        python=RADIO % needs_session,
        interaction=model(intent("Play"), intent("Broken"), built_ins=("Stop", "Help")),
        listing=manifest(interfaces=["AUDIO_PLAYER"]),
    )


def test_the_buttons_reach_the_skill_whose_stream_plays(tmp_path):
    later = "<press: next>", "<press: previous>", "<event: the stream fails>", "<press: next>"
    opened, playing, skipped, back, failed, too_late = talk(
        radio(tmp_path), OPEN, "play", *map(action_of, later)
    )
    assert (opened.gestures, failed.gestures) == ((), ("<press: play>",))
    assert {*later, "<press: pause>"} == set(playing.gestures)
    assert skipped.payloads[-1].request["token"] == "two"
    assert [fault.code for fault in back.faults] == ["speech-during-playback"]
    refused, told = (payload.request for payload in back.payloads)
    assert (told["type"], told["cause"]["requestId"]) == (
        "System.ExceptionEncountered",
        refused["requestId"],
    )
    assert failed.payloads[0].request["currentPlaybackState"]["token"] == "two"
    assert not too_late.payloads


def test_a_skill_is_told_of_being_disabled_only_if_it_subscribes(tmp_path):
    listing = manifest()
    listing["manifest"]["events"] = {"subscriptions": [{"eventName": "SKILL_DISABLED"}]}
    renewed = "<event: the skill is disabled and enabled again>"
    skill = write_skill(tmp_path, python=RADIO % False, listing=listing)
    opened, left, told = talk(skill, OPEN, "exit", action_of(renewed))
    assert (opened.gestures, left.gestures, told.faults) == ((), (renewed,), ())
    assert [p.request["type"] for p in told.payloads] == ["AlexaSkillEvent.SkillDisabled"]


def test_a_fault_is_named_for_its_own_request_and_can_be_replayed(tmp_path):
    skill = radio(tmp_path, needs_session=True)
    done = run_command(tmp_path, "audit", skill, "--offline", "--format", "json")
    everything = json.loads(done.stdout)["skills"][0]["findings"]
    findings = [finding for finding in everything if finding["severity"] != "note"]
    assert "No handler accepts PlaybackController.PlayCommandIssued." in done.stdout
    crashes = sorted(
        f["message"].partition(" at ")[0] for f in findings if f["rule"] == "skill-error"
    )
    assert crashes == ["AudioPlayer.PlaybackStarted throws KeyError", "Broken throws KeyError"]
    assert "opens the session" not in done.stdout
    (refusal,) = (f for f in findings if f["rule"] == "invalid-response")
    assert refusal["reproduce"][-1] == "<press: previous>"
    assert run_command(tmp_path, "replay", refusal["fingerprint"], "--offline").returncode == 1


def test_a_playlist_is_played_and_skipped_to_its_end(tmp_path):
    code = """
    TALES = [f"https://media.example.com/{number}.mp3" for number in range(7)]

    def play(place, behaviour, **more):
        stream = {"token": str(place), "url": TALES[place], **more}
        return [{"type": "AudioPlayer.Play", "playBehavior": behaviour, "audioItem": {"stream": stream}}]

    def handler(event, context):
        token = event["context"]["AudioPlayer"].get("token")
        directives = []
        if name(event) == "LaunchRequest":
            directives = play(0, "REPLACE_ALL")
        elif token and name(event) == "AMAZON.NextIntent":
            directives = play(int(token) + 1, "REPLACE_ALL")
        elif name(event) == "AudioPlayer.PlaybackNearlyFinished":
            directives = play(int(token) + 1, "ENQUEUE", expectedPreviousToken=token)
        return {"version": "1.0", "response": {"directives": directives}}
    """
    interaction = model(intent("Play"), built_ins=("Stop", "Help", "Next"))
    listing = manifest(interfaces=["AUDIO_PLAYER"])
    skill = write_skill(tmp_path, python=code, interaction=interaction, listing=listing)

    done = run_command(tmp_path, "audit", skill, "--no-fetch", "--format", "json")

    findings = json.loads(done.stdout)["skills"][0]["findings"]
    told = " ".join(each["message"] for each in findings if each["rule"] == "skill-error")
    assert "PlaybackNearlyFinished" in told
    assert "NextIntent" in told
