import pytest

from combatlog.events.vocabulary import Attacked
from support.errors import expect_error
from support.fights import find_events, get_open_question
from support.ibase import create_fight, create_hero, create_monster, play_round


def create_mixed_group(*others, **archer_stats):
    """Return a fight in which Hild and the allies in `others` engage the orc. Bo has a bow."""
    fight = create_fight(
        create_hero(),
        create_hero("Bo", weapon="longbow", **archer_stats),
        create_monster(),
        *others,
    )
    allies = [other["name"] for other in others if other["side"] == "party"]
    return play_round(fight, *(f"{name} move orc" for name in ("Hild", *allies)))


def test_shooting_at_a_foe_engaged_with_an_ally_is_refused():
    fight = create_mixed_group(oil=1, spares=["dagger"])
    for action in ("attack", "throw", "oil"):
        with expect_error("target_in_melee", allies=["Hild"]):
            fight.do("bo", action, "orc")


def test_a_hit_into_melee_needs_no_check():
    fight = play_round(create_mixed_group(), "bo attack orc into-melee=yes", answers=[13, 3])
    assert (fight.state["Orc"].hp, get_open_question(fight)) == (17, None)


@pytest.mark.parametrize(
    ("intelligence", "bonus", "answers", "hp"),
    [(10, 0, [5], 10), (10, 0, [4, 3], 7), (13, 0, [4], 10), (13, 0, [3, 3], 7), (10, 1, [4], 10)],
)
def test_a_miss_into_melee_hits_an_ally_unless_d6_and_int_make_5(intelligence, bonus, answers, hp):
    fight = create_mixed_group(int=intelligence)
    play_round(fight, f"bo attack orc into-melee=yes search-bonus={bonus}", answers=[12, *answers])
    assert (fight.state["Hild"].hp, get_open_question(fight)) == (hp, None)
    assert len(find_events(fight, Attacked)) == 1


def test_a_die_picks_among_allies_and_the_one_hit_may_sacrifice_a_shield():
    fight = create_mixed_group(create_hero("Cy", shield="normal"))
    play_round(fight, "bo attack orc into-melee=yes", answers=[12, 1, 2])
    assert get_open_question(fight) == ("Cy", "sacrifice the shield")


def test_a_miss_at_an_unengaged_foe_needs_no_check():
    fight = play_round(create_mixed_group(create_monster("Imp")), "bo attack imp", answers=[12])
    assert get_open_question(fight) is None


@pytest.mark.parametrize("action", ["attack", "throw", "oil"])
@pytest.mark.parametrize(
    ("answers", "expected_hp"), [([5], 10), ([4, "Hild", 3], 7), ([4, "none"], 10)]
)
def test_into_melee_declares_a_mixed_group_at_an_unengaged_foe(action, answers, expected_hp):
    fight = create_fight(
        create_hero(),
        create_hero("Bo", weapon="longbow", spares=["dagger"], oil=1),
        create_monster(),
    )
    play_round(fight, f"bo {action} orc into-melee=yes", answers=[12])
    assert get_open_question(fight) == ("Bo", "search")
    fight.answer(*answers)
    assert (fight.state["Hild"].hp, get_open_question(fight)) == (expected_hp, None)


def test_nearby_declares_a_mixed_group_and_its_members():
    fight = create_fight(
        create_hero(), create_hero("Cy"), create_hero("Bo", weapon="longbow"), create_monster()
    )
    play_round(fight, "bo attack orc nearby=cy", answers=[12, 4, 3])
    assert (fight.state["Hild"].hp, fight.state["Cy"].hp) == (10, 7)


def test_nearby_allies_are_at_risk_together_with_engaged_allies():
    fight = create_mixed_group()
    fight.add(**create_hero("Cy"))
    play_round(fight, "bo attack orc into-melee=yes nearby=cy", answers=[12, 4, 2, 3])
    assert (fight.state["Hild"].hp, fight.state["Cy"].hp) == (10, 7)


@pytest.mark.parametrize("name", ["Bo", "Orc", "Imp"])
def test_nearby_accepts_only_other_allies(name):
    with expect_error("invalid_value", key="nearby", value=name):
        create_mixed_group(create_monster("Imp")).do(
            "bo", "attack", "orc", into_melee=True, nearby=name
        )


def test_a_declared_mixed_group_does_not_apply_to_a_replacement_target():
    fight = create_fight(
        create_hero(),
        create_hero("Bo", weapon="longbow"),
        create_monster(hp=1),
        create_monster("Imp"),
    )
    declaration = "bo attack orc into-melee=yes nearby=hild"
    play_round(fight, "hild attack orc", declaration, answers=[13, 1, "Imp", 12])
    assert (get_open_question(fight), fight.state.round) == (None, 2)


def test_a_hit_that_a_sacrificed_shield_turns_into_a_miss_needs_the_search_check():
    fight = create_mixed_group()
    fight.set("orc", shield="normal")
    play_round(fight, "bo attack orc into-melee=yes", answers=[19, "yes", 4, 3])
    assert (fight.state["Orc"].hp, fight.state["Hild"].hp) == (20, 7)


def test_an_archer_whose_target_has_just_been_engaged_chooses_again():
    fight = create_fight(
        create_hero(), create_hero("Bo", weapon="longbow"), create_monster(), create_monster("Imp")
    )
    play_round(fight, "hild attack orc", "bo attack orc", answers=[2])
    assert fight.status().waiting.options == ("Imp", "forgo", "into-melee")
    fight.answer("into-melee", 13, 3)
    assert fight.state["Orc"].hp == 17


def test_a_thrown_dagger_is_a_missile_and_is_gone_until_picked_up():
    fight = create_fight(
        create_hero(weapon="quarterstaff", spares=["dagger"], dex=13, str=18), create_monster()
    )
    play_round(fight, "hild throw orc", answers=[12, 4])
    assert fight.state["Orc"].hp == 16
    with expect_error("no_missile_weapon"):
        fight.do("hild", "throw", "orc")
    play_round(fight, "hild pick-up")
    assert get_open_question(play_round(fight, "hild throw orc")) == ("Hild", "to hit")


def test_a_sword_cannot_be_thrown():
    with expect_error("wrong_weapon", weapon="longsword"):
        create_fight(create_hero(), create_monster()).do("hild", "throw", "orc", weapon="longsword")
