import pytest

from seats import make_bot
from seats.spec import BotSpec


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("greedy", (None, "greedy", "")),
        ("阿明=Greedy", ("阿明", "greedy", "")),
        ("random=dummy", ("random", "dummy", "")),
        ("greedy:a=random", (None, "greedy", "a=random")),
        ("a:b=greedy:c=1", ("a:b", "greedy", "c=1")),
    ],
)
def test_name_kind_and_argument(text, parts):
    assert BotSpec.parse(text) == parts


@pytest.mark.parametrize(
    ("text", "why"),
    [("me=gredy", "did you mean greedy"), ("", "choose from"), ("dummy:x=1", "has no option 'x'")],
)
def test_a_wrong_bot_is_refused_with_a_hint(text, why):
    with pytest.raises(ValueError, match=why):
        make_bot(text)
