"""Small good files that use most of each format."""

import io
import zipfile

import openpyxl

from tests.support.skills import intent, model, slot_type

GRAMMARS = [
    """#JSGF V1.0 UTF-8 en;
grammar shop.main; /* hats */
public <order> = [please] (/2/ buy {b} | /0.5/ "take away" {t}) <item>+ <main.end>;
<item> = hat | red <item> | <NULL> cap; // more
<end> = now* | <VOID>;
""",
    """#ABNF 1.0 UTF-8;
language en-US; mode voice; root $order; tag-format <semantics/1.0>; meta "a" is "b";
public $order = [please] (/2/ buy {b} | "take away" {!{t}!}) $item<1-3 /.5/> oui!fr $GARBAGE;
$item = hat | red $item | () $<#end>;
private $end = now<0-> | $VOID;
""",
    """<?xml version="1.0"?>
<grammar xmlns="http://www.w3.org/2001/06/grammar" root="order"><meta name="a" content="b"/>
<rule id="order"><item repeat="0-1">please</item><one-of><item weight="2">buy<tag>b</tag></item>
<item><token>take away</token></item></one-of><item repeat="1-3"><ruleref uri="#item"/></item>
</rule><rule id="item"><example>hat</example>hat &amp; <ruleref special="NULL"/></rule></grammar>
""",
    """<<root>> = <order> -> {1} | stop -> stop() .
<order> = please? (buy | "take away") <item>+ -> order({3}, {2}) .
<item> = hat -> 1 | red <item> -> {2} | [a] cap .
""",
]

PROMPTS = {"elicitation": "ask", "confirmation": "ask"}
DIALOG_SLOT = {
    "name": "drink",
    "elicitationRequired": True,
    "prompts": PROMPTS,
    "validations": [{"type": "isNotInSet", "prompt": "ask", "values": ["ink"]}],
}
MODEL = model(
    intent(
        "Pour", "pour {drink}", "pour {count} of {drink}'s", drink="Drink", count="AMAZON.NUMBER"
    ),
    types=[slot_type("Drink", "tea", "hot milk")],
    built_ins=("Stop", "Yes", "Pause"),
    dialog={"intents": [{"name": "Pour", "prompts": PROMPTS, "slots": [DIALOG_SLOT]}]},
    prompts=[{"id": "ask", "variations": [{"type": "PlainText", "value": "Which {drink}?"}]}],
)
MODELS = [
    MODEL,
    MODEL["interactionModel"]["languageModel"],
    {"intents": [{"intent": "Pour", "slots": [{"name": "drink", "type": "AMAZON.LITERAL"}]}]},
]

CONFIG = """handler = "lambda/lambda_function.handler"
locale = "en-US"
env = { KEY = 1 }
[[http]]
url = "https://example.com/*"
status = 200
file = "body.json"
[[s3]]
json = { day = 2026-01-01, level = [1.5] }
[[dynamodb]]
key = ["id"]
items = [{ id = 1 }]
[[products]]
reference-name = "hints"
[rules]
help-broken = "off"
"""
SELECTORS = '[page]\ninput = ["#a", "b"]\nreply = ".c"\n[log]\ndone = "Done"\n[seconds]\nload = 5\n'
POLICY = """<!doctype html><html><head><meta charset="shift_jis"><title>Privacy</title>
<meta http-equiv="refresh" content="0; url=//a/b"><script>x</script></head><body><nav>Home</nav>
<main><p>We collect é:</p><ul><li><p>your name</li></ul><table><tr><td>a<td>b</table><pre>c</pre>
<footer>Ours</footer></main><iframe src="p.html"></iframe></body></html>"""
SPEECH = """<speak>Tea &amp; <sub alias="cake">c</sub><break time="1.5s"/><!-- <s>hidden</s> -->
<audio src="https://example.com/a.mp3?a=1&amp;b=2"/><p><say-as interpret-as="digits">12</say-as></p>
<amazon:effect name="whispered">&#233;</amazon:effect></speak>"""


def _response(*directives, end=False, **more):
    speech = {"type": "SSML", "ssml": SPEECH}
    body = {"outputSpeech": speech, "shouldEndSession": end, "directives": list(directives), **more}
    return {"version": "1.0", "sessionAttributes": {"a": 1}, "response": body}


_UPDATED = {"name": "Pour", "slots": {"drink": {"name": "drink", "value": "tea"}}}
_STREAM = {"url": "https://example.com/a.mp3", "token": "a"}
_ENTITY = {"id": "1", "name": {"value": "cocoa", "synonyms": ["chocolate"]}}
_DOCUMENT = {"items": [{"type": "Speech", "content": "${payload.a.text}", "text": "${a.text}"}]}
_SHOWN = {"document": _DOCUMENT, "datasources": {"a": {"text": "A b", "image": "https://a/b.png"}}}
RESPONSES = [
    _response(
        card={"type": "Standard", "title": "Tea", "image": {"smallImageUrl": "https://a/b.png"}},
        reprompt={"outputSpeech": {"type": "PlainText", "text": "Well?"}},
    ),
    _response({"type": "Dialog.Delegate", "updatedIntent": _UPDATED}),
    _response({"type": "Dialog.ElicitSlot", "slotToElicit": "drink", "updatedIntent": _UPDATED}),
    _response({"type": "Dialog.ConfirmSlot", "slotToConfirm": "drink", "updatedIntent": _UPDATED}),
    _response({"type": "Dialog.ConfirmIntent"}),
    _response(
        {"type": "Dialog.UpdateDynamicEntities", "types": [{"name": "Drink", "values": [_ENTITY]}]}
    ),
    _response(
        {"type": "AudioPlayer.Play", "playBehavior": "ENQUEUE", "audioItem": {"stream": _STREAM}},
        {"type": "AudioPlayer.ClearQueue", "clearBehavior": "CLEAR_ENQUEUED"},
        end=True,
    ),
    _response(
        {"type": "Alexa.Presentation.APL.RenderDocument", **_SHOWN},
        {"type": "Alexa.Presentation.APLA.RenderDocument", **_SHOWN},
    ),
    _response(
        {
            "type": "Connections.SendRequest",
            "name": "Upsell",
            "payload": {"InSkillProduct": {"productId": "a"}, "upsellMessage": "More?"},
            "token": "t",
        }
    ),
]


def _workbook_parts():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["id", "name", "rating"])
    book.active.append(["B0OWL00001", "Owl", 4.5])
    book.save(file)
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


PARTS = _workbook_parts()


def workbook(**changes):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in (PARTS | changes).items():
            archive.writestr(name, text.encode(errors="replace"))
    return file.getvalue()
