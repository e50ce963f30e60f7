import pytest

from combatlog import Refused
from support.errors import expect_error
from support.ibase import create_fight, create_hero, create_monster


def omit_stat(combatant, stat):
    return {key: value for key, value in combatant.items() if key != stat}


@pytest.mark.parametrize(
    ("combatant", "code", "key"),
    [
        (omit_stat(create_hero(), "con"), "missing_key", "con"),
        (omit_stat(create_hero(), "weapon"), "missing_key", "weapon"),
        (omit_stat(create_monster(), "morale"), "missing_key", "morale"),
        (create_hero(shield_plus=1), "missing_key", "shield"),
        (create_hero(armour_plus=1), "missing_key", "armour"),
        (create_hero(shield="normal", shield_wear=1), "out_of_range", "shield_wear"),
        (create_monster(hit_dice="many"), "invalid_value", "hit_dice"),
    ],
)
def test_an_invalid_stat_block_is_refused(combatant, code, key):
    with expect_error(code, key=key):
        create_fight(combatant)


@pytest.mark.parametrize(
    ("combatant", "code", "suggestion"),
    [
        (create_hero(weapon="longswrod"), "unknown_name", "longsword"),
        (create_hero(spells=["sprak"]), "unknown_name", "spark"),
        (create_monster(kind="skelton"), "misspelt_name", "skeleton"),
    ],
)
def test_a_misspelt_name_is_refused_with_a_suggestion(combatant, code, suggestion):
    with expect_error(code) as caught:
        create_fight(combatant)
    assert f"did you mean {suggestion}" in str(caught.value)


@pytest.mark.parametrize("effect", [{}, {"damage": "1d4", "healing": "1d4"}])
def test_a_spell_has_either_damage_or_healing(effect):
    with expect_error("invalid_value", key="spell", name="odd"):
        create_fight(create_hero(), spell=[{"name": "odd", **effect}])


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ({"spell": [{"name": "heal", "healing": "1d4"}]}, "reserved_name"),
        ({"spell": [{"name": "odd", "damage": "1d4"}] * 2}, "duplicate_name"),
        ({"spell": [{"name": "odd", "healing": "1d4", "save": "half"}]}, "invalid_value"),
        ({"weapon": [{"name": "shield", "size": "small", "damage": "1d4"}]}, "reserved_name"),
    ],
)
def test_an_invalid_definition_is_refused(settings, code):
    with expect_error(code):
        create_fight(create_hero(), **settings)


@pytest.mark.parametrize(("valid_score", "invalid_score"), [(3, 2), (18, 19)])
def test_an_ability_score_is_between_3_and_18(valid_score, invalid_score):
    assert create_fight(create_hero(str=valid_score)).state["Hild"].sheet.strength == valid_score
    with pytest.raises(Refused, match="str"):
        create_fight(create_hero(str=invalid_score))
