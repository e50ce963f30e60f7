import pytest

from support.errors import expect_error
from support.scarik import create_aled, create_duel, get_requested_dice, play_strike


@pytest.mark.parametrize(("strength", "dice"), [(11, "4d6"), (12, "5d6"), (17, "5d6"), (18, "6d6")])
def test_damage_dice_round_half_up(strength, dice):
    assert get_requested_dice(play_strike(create_duel(create_aled(str=strength)), 5)) == dice


def test_hit_points_follow_siz_and_con():
    fight = create_duel()
    fight.set("Aled", con=10)
    assert (fight.state["Aled"].hp, fight.state["Aled"].max_hp) == (25, 25)


@pytest.mark.parametrize(
    ("stats", "code", "suggestion"),
    [
        ({"weapon": "swrod"}, "unknown_name", "sword"),
        ({"mount": "chager"}, "unknown_name", "charger"),
        ({"skills": {"first-aide": 10}}, "misspelt_name", "first-aid"),
        ({"traits": {"valourous": 10}}, "misspelt_name", "valorous"),
    ],
)
def test_a_misspelt_name_is_refused_with_a_suggestion(stats, code, suggestion):
    with expect_error(code) as caught:
        create_duel(create_aled(**stats))
    assert f"did you mean {suggestion}" in str(caught.value)


@pytest.mark.parametrize(
    ("stats", "code", "error_parameters"),
    [
        ({"spares": ["axe"]}, "missing_key", {"key": "skills.axe"}),
        ({"enemy": True, "traits": {}}, "missing_key", {"key": "traits.valorous"}),
        ({"ammunition": {"arrows": 10}}, "unknown_name", {"kind": "missile weapon"}),
        ({"siz": 9000}, "limit_exceeded", {"limit": 100}),
    ],
)
def test_an_invalid_stat_block_is_refused(stats, code, error_parameters):
    with expect_error(code, **error_parameters):
        create_duel(create_aled(**stats))


def test_a_rider_needs_horsemanship():
    with expect_error("missing_key", key="skills.horsemanship"):
        create_duel(create_aled(mount="rouncey") | {"skills": {"sword": 10}})


@pytest.mark.parametrize(
    ("weapon", "key"),
    [({"name": "sling", "kind": "bow"}, "range"), ({"name": "unarmed"}, "kind")],
)
def test_an_invalid_weapon_definition_is_refused(weapon, key):
    with expect_error("invalid_value", key=key):
        create_duel(weapon=[weapon])
