import pytest

from combatlog.common.name_matching import match_name
from support.errors import expect_error

NAMES = ["Daniel", "Dan", "Goblin 1", "Goblin 10", "Jimmy the Hands", "Éowyn", "Straße", "O'Brien"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("dan", "Dan"),
        ("DANI", "Daniel"),
        ("goblin1", "Goblin 1"),
        ("goblin-10", "Goblin 10"),
        ("j", "Jimmy the Hands"),
        ("e\u0301o", "Éowyn"),
        ("STRASSE", "Straße"),
        ("o\u2019brien", "O'Brien"),
    ],
)
def test_an_exact_name_comes_first_then_a_unique_prefix(text, expected):
    assert match_name(text, NAMES, "combatant") == expected


@pytest.mark.parametrize(
    ("text", "code", "suggestion"),
    [
        ("da", "ambiguous_name", "Daniel or Dan"),
        ("jimy", "unknown_name", "did you mean Jimmy the Hands?"),
        ("zzz", "unknown_name", "choose Daniel, Dan, "),
        ("", "unknown_name", "choose Daniel, Dan, "),
    ],
)
def test_an_error_suggests_the_nearest_names(text, code, suggestion):
    with expect_error(code, name=text, kind="combatant") as caught:
        match_name(text, NAMES, "combatant")
    assert suggestion in str(caught.value)


def test_accents_may_be_omitted_if_unambiguous():
    assert match_name("zoe", ["Zoë", "Ann"], "combatant") == "Zoë"
    assert match_name("zoe", ["Zoë", "Zoe"], "combatant") == "Zoe"
    assert match_name("zoë", ["Zoey", "Zoë Ash"], "combatant") == "Zoë Ash"
    with expect_error("ambiguous_name", name="zoe"):
        match_name("zoe", ["Zoë", "Zoey"], "combatant")
