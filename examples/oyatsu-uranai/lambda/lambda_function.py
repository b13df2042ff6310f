"""おやつ占い: 今日のおやつを占うスキル。ポリシー違反をわざと一つ入れてある。"""

import logging

from ask_sdk_core.skill_builder import SkillBuilder
from ask_sdk_core.utils import get_slot, get_slot_value, is_intent_name, is_request_type

logger = logging.getLogger(__name__)
skill = SkillBuilder()

QUESTIONS = {
    "start": "占いを始めますか？",
    "kind": "和菓子、洋菓子、果物のうち、どれがいいですか？",
    "number": "好きな数字は何ですか？",
    "again": "もう一度占いますか？",
}
SNACKS = {
    "wagashi": ("どら焼き", "みたらし団子"),
    "yogashi": ("プリン", "シュークリーム"),
    "fruit": ("みかん", "いちご"),
}
# Planted: 高い評価をユーザーに頼んではいけない。
PLEA = "気に入ったら、スキルストアのレビューで星を五つ全部つけてもらえるとうれしいです。"


def is_intent(*names):
    return lambda handler_input: any(is_intent_name(name)(handler_input) for name in names)


def session(handler_input):
    return handler_input.attributes_manager.session_attributes


def step(handler_input):
    return session(handler_input).get("step", "start")


def ask(handler_input, opening, next_step=None):
    """次の質問をする。next_step がなければ、今の質問を繰り返す。"""
    session(handler_input)["step"] = next_step or step(handler_input)
    question = QUESTIONS[step(handler_input)]
    return handler_input.response_builder.speak(opening + question).ask(question).response


@skill.request_handler(is_request_type("LaunchRequest"))
def launch(handler_input):
    return ask(handler_input, "おやつ占いへようこそ。今日にぴったりのおやつを占います。", "start")


@skill.request_handler(is_intent("FortuneIntent"))
def fortune(handler_input):
    return ask(handler_input, "今日にぴったりのおやつを占います。", "start")


@skill.request_handler(is_intent("AMAZON.YesIntent"))
def yes(handler_input):
    if step(handler_input) not in ("start", "again"):
        return fallback(handler_input)
    return ask(handler_input, "では、始めましょう。", "kind")


@skill.request_handler(is_intent("AMAZON.NoIntent"))
def no(handler_input):
    if step(handler_input) not in ("start", "again"):
        return fallback(handler_input)
    return goodbye(handler_input)


@skill.request_handler(is_intent("KindIntent"))
def kind(handler_input):
    slot = get_slot(handler_input, "kind")
    authorities = slot.resolutions.resolutions_per_authority if slot and slot.resolutions else []
    matches = [match.value for authority in authorities for match in authority.values or []]
    if step(handler_input) != "kind" or not matches:
        return fallback(handler_input)
    session(handler_input)["kind"] = matches[0].id
    return ask(handler_input, f"{matches[0].name}ですね。", "number")


@skill.request_handler(is_intent("NumberIntent"))
def number(handler_input):
    heard = get_slot_value(handler_input, "number") or ""
    if step(handler_input) != "number" or not heard.isdecimal():
        return fallback(handler_input)
    chosen = session(handler_input)["kind"]
    result = f"今日のラッキーおやつは、{SNACKS[chosen][int(heard) % 2]}です。"
    return ask(handler_input, result + (PLEA if chosen == "fruit" else ""), "again")


@skill.request_handler(is_intent("AMAZON.HelpIntent"))
def help_(handler_input):
    return ask(handler_input, "二つの質問に答えると、今日のラッキーおやつがわかります。")


@skill.request_handler(
    is_intent("AMAZON.StopIntent", "AMAZON.CancelIntent", "AMAZON.NavigateHomeIntent")
)
def goodbye(handler_input):
    speech = "また遊びに来てくださいね。"
    return handler_input.response_builder.speak(speech).set_should_end_session(True).response


@skill.request_handler(is_intent("AMAZON.FallbackIntent"))
def fallback(handler_input):
    return ask(handler_input, "すみません、よくわかりませんでした。")


@skill.request_handler(is_request_type("SessionEndedRequest"))
def session_ended(handler_input):
    return handler_input.response_builder.response


@skill.exception_handler(lambda handler_input, exception: True)
def apologize(handler_input, exception):
    logger.error(exception, exc_info=True)
    return ask(handler_input, "すみません、うまく占えませんでした。")


lambda_handler = skill.lambda_handler()
