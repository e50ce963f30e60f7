import pytest

from combatlog.events.commands import Do
from support.spellchrome import (
    KNIFE,
    PISTOL,
    SWORD,
    create_brute,
    create_ox,
    create_vera,
    start_fight,
)

MELEE, RANGED, GUARDED = "dual-melee-weapons", "dual-ranged-weapons", "guarded-ranged-attack"


def get_tactic_command(fight):
    return fight.ruleset.tactic(fight.state, "Vera")


@pytest.mark.parametrize(("x", "action"), [(1, "attack"), (2, "move"), (3, "charge"), (14, "move")])
def test_the_tactic_charges_when_the_distance_allows(x, action):
    assert get_tactic_command(start_fight(create_vera([0, 0]), create_brute([x, 0]))) == Do(
        ("Vera",), action, "Brute"
    )


def test_the_weakest_foe_in_reach_is_attacked():
    assert (
        get_tactic_command(start_fight(create_vera(), create_brute(), create_ox(hp=5))).target
        == "Ox"
    )


@pytest.mark.parametrize(
    ("off_hand", "feats", "dual"),
    [
        (KNIFE, [MELEE], True),
        (KNIFE, [RANGED], False),
        (PISTOL, [MELEE, RANGED], False),
        (PISTOL, [MELEE, RANGED, GUARDED], True),
    ],
)
def test_two_weapons_are_used_only_without_a_penalty(off_hand, feats, dual):
    combatant = create_vera(
        weapons=[SWORD, off_hand], wielding=["sword", off_hand["name"]], feats=feats
    )
    assert (
        get_tactic_command(start_fight(combatant, create_brute())).params.get("dual", False) is dual
    )
