import pytest

from combatlog.events.vocabulary import Attacked, Rolled
from support.fights import find_events, find_last_event, get_open_question
from support.spellchrome import (
    KNIFE,
    PISTOL,
    SWORD,
    assert_refused,
    create_brute,
    create_ox,
    create_vera,
    get_options,
    get_roll_modifiers,
    perform_action,
    start_fight,
)

MELEE, RANGED = "dual-melee-weapons", "dual-ranged-weapons"


def create_wielder(*weapons, at=None, **stats):
    return create_vera(
        at, weapons=list(weapons), wielding=[weapon["name"] for weapon in weapons], **stats
    )


def get_attack_bonuses(fight):
    return [event.total - event.natural for event in find_events(fight, Rolled, purpose="to hit")]


@pytest.mark.parametrize(
    ("weapons", "feats", "expected"),
    [
        ((SWORD, KNIFE), [], [-4, -4]),
        ((SWORD, KNIFE), [MELEE], [0, 0]),
        ((PISTOL, PISTOL | {"name": "derringer"}), [MELEE], [-4, -4]),
        ((PISTOL, PISTOL | {"name": "derringer"}), [RANGED], [0, 0]),
        ((SWORD, PISTOL), [RANGED], [-4, 0]),
        ((SWORD, PISTOL), [MELEE], [0, -4]),
    ],
)
def test_melee_and_ranged_attacks_need_separate_dual_weapon_feats(weapons, feats, expected):
    fight = start_fight(
        create_wielder(*weapons, feats=[*feats, "guarded-ranged-attack"]), create_brute()
    )
    perform_action(fight, "vera attack brute", 2, 2, dual=True)
    assert get_attack_bonuses(fight) == expected


def test_one_of_two_weapons_can_be_used_alone_with_no_penalty():
    fight = start_fight(create_wielder(SWORD, KNIFE), create_brute())
    perform_action(fight, "vera attack brute", 2)
    assert get_attack_bonuses(fight) == [0]


def test_dual_weapons_need_two_in_hand():
    fight = start_fight(create_vera(weapons=[SWORD, KNIFE]), create_brute())
    assert_refused(fight, "vera attack brute", "two_weapons_required", dual=True)


def test_either_weapon_goes_first_and_both_have_full_strength():
    fight = start_fight(create_wielder(SWORD, KNIFE, str=16), create_brute())
    perform_action(fight, "vera attack brute", 15, 1, 15, 2, dual=True, weapon="knife")
    rolls = find_events(fight, Rolled, purpose="damage")
    assert [(event.dice, event.total) for event in rolls] == [("1d4", 4), ("1d8", 5)]


def test_in_a_full_attack_the_off_hand_follows_all_the_main_attacks():
    fight = start_fight(create_wielder(SWORD, KNIFE, melee_attack=6, feats=[MELEE]), create_brute())
    perform_action(fight, "vera full-attack brute", *[15, 1] * 4, dual=True)
    assert get_attack_bonuses(fight) == [6, 1, 6, 1]
    assert [event.dice for event in find_events(fight, Rolled, purpose="damage")] == [
        "1d8",
        "1d8",
        "1d4",
        "1d4",
    ]


def test_a_later_target_is_chosen_before_its_attack():
    fight = start_fight(create_wielder(SWORD, KNIFE), create_brute(), create_ox())
    fight.do("vera", "attack", "ox", dual=True)
    fight.answer(2)
    assert get_options(fight) == ["Ox", "Brute", "forgo"]
    fight.answer("brute", 2)
    assert [event.target for event in find_events(fight, Attacked)] == ["Ox", "Brute"]


def test_shooting_while_engaged_is_at_minus_4_and_provokes():
    fight = start_fight(create_wielder(PISTOL, at=[0, 0]), create_brute([1, 0]))
    fight.do("vera", "attack", "brute")
    assert get_open_question(fight) == ("Brute", "attack of opportunity on Vera")
    fight.answer("no", 2)
    assert get_roll_modifiers(fight, "to hit") == {"engaged": -4}


def test_guarded_ranged_attack_removes_the_penalty_and_provokes_nothing():
    fight = start_fight(
        create_wielder(PISTOL, at=[0, 0], feats=["guarded-ranged-attack"]), create_brute([1, 0])
    )
    perform_action(fight, "vera attack brute", 2)
    assert get_attack_bonuses(fight) == [0]


def test_without_positions_threats_names_who_engages_a_shooter():
    fight = start_fight(create_wielder(PISTOL), create_brute(), create_ox())
    perform_action(fight, "vera attack brute", "yes", 2, 2, threats="ox")
    assert [event.source for event in find_events(fight, Attacked)] == ["Ox", "Vera"]
    assert get_roll_modifiers(fight, "to hit", who="Vera") == {"engaged": -4}


def test_a_step_is_allowed_between_a_shot_and_a_melee_attack():
    fight = start_fight(
        create_wielder(PISTOL, SWORD, at=[0, 0], feats=[MELEE, RANGED]), create_brute([2, 0])
    )
    perform_action(fight, "vera attack brute", 2, "step to Brute", 2, dual=True)
    assert (get_attack_bonuses(fight), fight.state["Vera"].at) == ([0, 0], (1, 0))
    assert_refused(fight, "vera move", "already_stepped", to=[0, 0])


def test_defeating_the_engaging_foe_removes_the_shot_penalty():
    shooter = create_wielder(SWORD, PISTOL, at=[0, 0], feats=[MELEE, RANGED])
    fight = start_fight(shooter, create_brute([1, 0], hp=2), create_ox([5, 0]))
    perform_action(fight, "vera attack brute", 15, 8, 2, dual=True)
    assert (get_attack_bonuses(fight), find_last_event(fight, Attacked).target) == ([0, 0], "Ox")


def test_without_positions_the_melee_target_engages_a_later_shot():
    fight = start_fight(create_wielder(SWORD, PISTOL, feats=[MELEE, RANGED]), create_brute())
    fight.do("vera", "attack", "brute", dual=True)
    fight.answer(2)
    assert get_open_question(fight) == ("Brute", "attack of opportunity on Vera")
    fight.answer("no", 2)
    assert get_attack_bonuses(fight) == [0, -4]


@pytest.mark.parametrize("weapons", [(PISTOL, SWORD), (SWORD | {"reach": 10}, PISTOL)])
def test_shooting_first_or_outreaching_the_target_implies_no_engagement(weapons):
    fight = start_fight(create_wielder(*weapons, feats=[MELEE, RANGED]), create_brute())
    perform_action(fight, "vera attack brute", 2, 2, dual=True)
    assert get_attack_bonuses(fight) == [0, 0]
