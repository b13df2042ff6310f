"""The documented example bot, which is built on the real chatbotAI package."""

from pathlib import Path

DESK = Path(__file__).parents[2] / "docs/examples/library-desk"
HANDLER = f"{DESK / 'desk.py'}:reply"
ROUTE = ("library-desk", "--via", "chat", "--api", "python", "--handler", HANDLER)
