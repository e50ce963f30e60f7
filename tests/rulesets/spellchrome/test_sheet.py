import pytest

from combatlog import Refused
from combatlog.events.dice import parse
from support.errors import expect_error
from support.fights import create_table_fight
from support.spellchrome import MAUL, PISTOL, SWORD, create_brute, create_vera


@pytest.mark.parametrize(
    ("stats", "code", "error_parameters"),
    [
        ({"weapons": [{"name": "sword"}]}, "missing_key", {"key": "damage"}),
        ({"weapons": [SWORD, SWORD]}, "duplicate_name", {"name": "sword"}),
        ({"weapons": [SWORD | {"name": "unarmed"}]}, "reserved_name", {"name": "unarmed"}),
        ({"weapons": [SWORD | {"item": True}]}, "invalid_value", {"key": "item"}),
        ({"weapons": [PISTOL], "ranged_attack": None}, "missing_key", {"key": "ranged_attack"}),
        ({"wielding": ["sword", "sword"]}, "duplicate_name", {"name": "sword"}),
        (
            {"weapons": [SWORD, MAUL], "wielding": ["sword", "maul"]},
            "no_free_hand",
            {"required_hands": 3},
        ),
    ],
)
def test_an_invalid_sheet_is_refused(stats, code, error_parameters):
    with expect_error(code, **error_parameters):
        create_table_fight("spellchrome", create_vera(**stats), create_brute())


def test_damage_dice_must_be_within_the_dice_limit_when_doubled():
    create_table_fight("spellchrome", create_vera(weapons=[SWORD | {"damage": "500d6"}]))
    with pytest.raises(Refused) as expected:
        parse("1002d6")
    with expect_error(expected.value.code, **expected.value.parameters) as caught:
        create_table_fight("spellchrome", create_vera(weapons=[SWORD | {"damage": "501d6"}]))
    assert str(expected.value) in str(caught.value)


@pytest.mark.parametrize(
    ("stats", "suggestion"),
    [
        ({"feats": ["dual-mele-weapons"]}, "dual-melee-weapons"),
        ({"skills": {"rid3": 4}}, "ride"),
        ({"wielding": ["swrod"]}, "sword"),
    ],
)
def test_a_misspelt_name_is_refused_with_a_suggestion(stats, suggestion):
    with expect_error("unknown_name") as caught:
        create_table_fight("spellchrome", create_vera(**stats), create_brute())
    assert f"did you mean {suggestion}" in str(caught.value)
