import pytest

from support.errors import expect_error
from support.scarik import create_aled, create_duel, create_saxon


def get_listed_action(fight, name):
    return next(action for action in fight.list_available_actions("Aled") if action.name == name)


@pytest.mark.parametrize(
    ("action", "parameter", "expected"),
    [
        ("attack", "weapon", ["sword", "lance", "unarmed"]),
        ("rearm", "weapon", ["lance", "bow", "unarmed"]),
        ("inspire", "passion", ["loyalty"]),
        ("first-aid", "wound", [7, 2]),
        ("test", "of", ["sword", "lance", "horsemanship", "bow", "first-aid", "valorous", "cruel"]),
    ],
)
def test_the_legal_options_are_listed(action, parameter, expected):
    skills = {"bow": 10, "first-aid": 10}
    fight = create_duel(create_aled(skills, spares=["lance", "bow"], current_hp=20, wounds=[2, 7]))
    assert get_listed_action(fight, action).parameters["properties"][parameter]["enum"] == expected


@pytest.mark.parametrize(
    ("stats", "action", "target", "params", "code"),
    [
        ({}, "remount", None, {}, "no_mount"),
        ({"mount": "charger"}, "remount", None, {}, "actor_mounted"),
        ({}, "close", "Saxon", {}, "already_in_reach"),
        ({}, "defend", None, {"also": "Saxon"}, "missing_target"),
        ({"spares": ["bow"]}, "attack", "Saxon", {"weapon": "bow"}, "wrong_weapon"),
        ({}, "test", None, {"of": "hunting"}, "unknown_name"),
    ],
)
def test_an_illegal_action_is_refused_with_its_code(stats, action, target, params, code):
    with expect_error(code):
        create_duel(create_aled({"bow": 10}, **stats)).do("Aled", action, target, **params)


def test_a_disabled_action_has_the_reason_for_the_foe():
    listed = get_listed_action(create_duel(second=create_saxon(distance=5)), "attack")
    assert (listed.enabled, listed.reason.code) == (False, "out_of_reach")


def test_flee_is_narrated_with_the_preposition_from():
    fight = create_duel()
    fight.do("Aled", "flee", "Saxon")
    assert fight.status()["Aled"].intention == "flee from Saxon"
