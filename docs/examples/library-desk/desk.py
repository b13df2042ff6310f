"""A library's help desk, built with the chatbotAI package. Its rules are in desk.template."""

from pathlib import Path

from chatbot import Chat

bot, sessions = Chat(str(Path(__file__).with_name("desk.template"))), set()


def reply(text, session):
    if session not in sessions:
        sessions.add(session)
        bot.start_new_session(session)
    return bot.say(text, session_id=session)
