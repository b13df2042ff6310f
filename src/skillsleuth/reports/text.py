"""Shortening a text, and counting in words."""

ELLIPSIS = "..."


def head(text: str, limit: int) -> str:
    """The start of a text, cut between words if it is longer than the limit."""
    if len(text) <= limit:
        return text
    kept = text[: limit - len(ELLIPSIS)]
    return f"{kept.rpartition(' ')[0] or kept}{ELLIPSIS}"


def tail(text: str, limit: int) -> str:
    return head(text[::-1], limit)[::-1]


def ending(answer: str, limit: int) -> str:
    """The last whole sentences that fit, since that is where the question is."""
    if len(answer) <= limit:
        return answer
    kept = answer[len(ELLIPSIS) - limit :]
    breaks = [index for stop in (". ", "! ", "? ") if (index := kept.find(stop)) >= 0]
    return ELLIPSIS + kept[min(breaks) + 1 :] if breaks else tail(answer, limit)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
