from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

from skillsleuth.model.action import Gesture, GestureKind, Twisted, Wordless, action_of, spelled
from skillsleuth.model.twist import AsUser, Clock, Luck, Mishap, OtherReply

NUMBERS = st.integers(0, 10**6)
MOMENTS = st.datetimes(datetime(1990, 1, 1), datetime(2100, 1, 1), timezones=st.just(UTC))
TWISTS = st.one_of(
    st.sampled_from(Mishap),
    *(st.builds(kind, NUMBERS) for kind in (OtherReply, Luck, AsUser)),
    MOMENTS.map(lambda moment: Clock(moment.replace(second=0, microsecond=0, fold=0))),
)
WORDS = st.text("ab <>:1", min_size=1)
PLAIN = WORDS | st.sampled_from(Wordless) | st.builds(Gesture, st.sampled_from(GestureKind), WORDS)


@given(PLAIN | st.builds(Twisted, PLAIN, st.lists(TWISTS, min_size=1, max_size=3).map(tuple)))
def test_an_action_is_read_back_from_its_spelling(action):
    assert action_of(spelled(action)) == action


def test_brackets_that_name_no_twist_are_words():
    assert action_of("say <on 2026-13-40 at 09:00 UTC>") == "say <on 2026-13-40 at 09:00 UTC>"
