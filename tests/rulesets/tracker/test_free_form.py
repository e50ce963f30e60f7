"""Free-form intentions, and the hit points that follow from them."""

import pytest

from combatlog import Campaign
from combatlog.events.vocabulary import Acted, Attacked, Damaged, Healed
from support.errors import expect_error
from support.fights import create_table_fight, find_events, find_last_event, get_open_question
from support.tracker import create_combatant


@pytest.fixture
def fight():
    return create_table_fight(
        "tracker",
        create_combatant("Ilse", 15, side="party", hp=80, current_hp=30, keeps_turn=True),
        create_combatant("Goblin", 10, side="foes", hp=7, count=3),
    )


def list_hit_points(fight):
    return [combatant.hp for combatant in fight.state.combatants.values()]


def test_any_word_is_an_action_and_a_group_is_a_target(fight):
    fight.do("ilse", "Magic Missile", "goblin", level=3)
    details = {"details": {"level": "3"}}
    assert find_last_event(fight, Acted) == Acted("Ilse", "magic-missile", "Goblin", details)
    assert list_hit_points(fight) == [30, 7, 7, 7]


def test_details_and_names_are_narrated_as_they_would_be_typed(fight):
    fight.add({"combatant": [create_combatant("O'Brien", 1, side="foes", hp=3)]})
    fight.do("ilse", "hex", "o'brien", level=3)
    assert "hex on O'Brien (level=3)" in fight.replay()
    assert """do Ilse hex "O'Brien" level=3""" in fight.transcript()


def test_new_word_is_not_expanded_to_a_longer_one(fight):
    fight.do("ilse", "fireball")
    fight.do("ilse", "fire")
    assert find_last_event(fight, Acted).action == "fire"


@pytest.mark.parametrize("word", ["goblin", "goblin2", "7", "damage=5"])
def test_missing_action_is_refused(fight, word):
    with expect_error("missing_action", text=word):
        fight.do("ilse", word)


def test_anyone_may_act_out_of_turn_and_so_may_the_downed(fight):
    fight.do("goblin2", "parry")
    fight.damage("ilse", 50)
    fight.do("ilse", "death-save")
    assert [event.who for event in find_events(fight, Acted)] == ["Goblin 2", "Ilse"]


def test_rulings_are_credited_to_the_latest_intention_of_this_turn(fight):
    fight.do("ilse", "slash", "goblin1")
    fight.do("ilse", "fireball", "goblin")
    fight.do("goblin1", "riposte", "ilse")
    fight.damage("goblin1", 2)
    fight.heal("ilse", 1)
    fight.damage("ilse", 3, by="goblin1")
    fight.next()
    fight.damage("goblin2", 1, by="ilse")
    credits = [(event.source, event.action) for event in find_events(fight, Damaged)]
    assert credits == [("Ilse", "fireball"), ("Goblin 1", "riposte"), ("Ilse", "ruling")]
    assert find_last_event(fight, Healed).action == "fireball"


def test_damage_is_rolled_once_for_the_active_members_of_a_group(fight):
    fight.damage("goblin3", 7)
    fight.do("ilse", "fireball", "goblin", damage="2d6+1")
    assert get_open_question(fight) == ("Ilse", "damage")
    fight.answer(5)
    assert list_hit_points(fight) == [30, 1, 1, 0]


def test_hit_points_go_below_zero_and_undo_restores_them(fight):
    fight.damage("ilse", 50)
    assert (fight.state["Ilse"].hp, fight.state["Ilse"].conditions) == (-20, ("down",))
    fight.undo()
    assert (fight.state["Ilse"].hp, fight.state["Ilse"].defeated) == (30, False)


def test_temporary_hit_points_go_first(fight):
    fight.set("ilse", hp=6)
    fight.heal("ilse", 7, temp=True)
    fight.do("goblin1", "stab", "ilse", damage=4)
    assert (fight.state["Ilse"].hp, fight.state["Ilse"].temp_hp) == (6, 3)


def test_heals_from_negative_revives_only_above_zero():
    goblins = create_combatant("Goblin", 12, hp=7, count=2)
    fight = create_table_fight("tracker", goblins, heals_from_negative=True)
    fight.damage("goblin1", 9)
    fight.do("goblin2", "bandage", "goblin1", heal=2)
    assert fight.state["Goblin 1"].defeated
    fight.do("goblin2", "bandage", "goblin1", heal=1)
    assert not fight.state["Goblin 1"].defeated


def test_healing_does_not_revive_the_dead(fight):
    fight.effect("goblin1", "dead")
    fight.heal("goblin1", 5)
    assert fight.state["Goblin 1"].defeated


def test_healing_goes_to_the_actor_with_no_target_or_with_damage(fight):
    fight.do("ilse", "potion", heal=5)
    fight.do("ilse", "drain", "goblin1", damage=4, heal=2)
    assert list_hit_points(fight) == [37, 3, 7, 7]


def test_only_an_outcome_makes_an_attack(fight):
    fight.do("ilse", "slash", "goblin1", damage=1)
    fight.do("ilse", "slash", "goblin1", outcome="miss")
    assert find_events(fight, Attacked) == [Attacked("Ilse", "Goblin 1", "slash", "miss")]


@pytest.mark.parametrize(
    ("params", "code"),
    [
        ({"target": "goblin1", "damge": 5}, "misspelt_name"),
        ({"target": "goblin1", "dmg": 5}, "misspelt_name"),
        ({"target": "goblin1", "damage": -5}, "negative_amount"),
        ({"damage": 5}, "missing_target"),
    ],
)
def test_damage_that_would_be_misapplied_is_refused(fight, params, code):
    with expect_error(code) as caught:
        fight.do("ilse", "slash", **params)
    assert ("did you mean damage?" in str(caught.value)) == (code == "misspelt_name")


def test_daniel_and_dan_both_exist_and_dan_means_dan(fight):
    fight.add(**create_combatant("Daniel", 1))
    fight.add(**create_combatant("Dan", 1))
    fight.damage("dan", 3)
    assert (fight.state["Daniel"].hp, fight.state["Dan"].hp) == (10, 7)


def test_figures_are_shown_and_can_be_set(fight):
    fight.set("ilse", ac=17, **{"figures.Slots": "3"})
    assert fight.status()["Ilse"].figures == {"AC": 17, "slots": 3}


def test_misspelt_stat_or_listed_figure_is_refused():
    with expect_error("unknown_name", name="keep_turn") as caught:
        create_table_fight("tracker", create_combatant("A", 1, keep_turn=True))
    assert "did you mean keeps_turn" in str(caught.value)
    with expect_error("unknown_name", name="sped") as caught:
        create_table_fight(
            "tracker", create_combatant("A", 1, figures={"sped": 30}), figures=["speed"]
        )
    assert "did you mean speed" in str(caught.value)


def test_carry_includes_a_downed_combatant_but_not_a_defeated_one():
    campaign = Campaign()
    roster = {"combatant": [create_combatant("A", 2, keeps_turn=True), create_combatant("B", 1)]}
    campaign.new_fight("one", "tracker", roster).damage("*", 12)
    assert list_hit_points(campaign.new_fight("two", "tracker", carry="one")) == [-2]


def test_tactic_attacks_the_weakest_foe_once_a_turn(fight):
    fight.damage("goblin2", 1)
    choice = fight.ruleset.tactic(fight.state, "Ilse")
    assert (choice.target, choice.params) == ("Goblin 2", {"damage": "1d6"})
    fight.do("ilse", "attack", "goblin2")
    assert fight.ruleset.tactic(fight.state, "Ilse") is None


@pytest.mark.parametrize(
    ("target", "expected_hit_points"),
    [("goblin1,goblin3", [30, 4, 7, 4]), ("goblin*", [30, 4, 4, 4]), ("il, gob*", [27, 4, 4, 4])],
)
def test_one_intention_can_name_several_targets(fight, target, expected_hit_points):
    fight.do("ilse", "fireball", target, damage=3)
    assert list_hit_points(fight) == expected_hit_points


@pytest.mark.parametrize("removed", ["goblin3", "goblin2", "goblin*"])
def test_added_combatant_never_takes_the_number_of_a_removed_one(fight, removed):
    fight.remove(removed)
    fight.add(name="Goblin", side="foes", hp=7, initiative=1)
    assert list(fight.state.combatants)[-1] == "Goblin 4"


def test_setting_hit_points_leaves_temporary_ones_until_they_are_set_too(fight):
    fight.heal("ilse", 9, temp=True)
    for change, expected in (
        ({"hp": 29}, (29, 9)),
        ({"max_hp": 25}, (25, 9)),
        ({"temp_hp": 2}, (25, 2)),
    ):
        fight.set("ilse", **change)
        assert (fight.status()["ilse"].hp, fight.status()["ilse"].temp_hp) == expected
    assert "Ilse's maximum is now 25 hp" in fight.why("ilse")


@pytest.mark.parametrize(
    ("change", "code"), [({"hp": "+5"}, "ambiguous_value"), ({"Side": "foes"}, "key_not_settable")]
)
def test_set_refuses_a_change_that_needs_another_command(fight, change, code):
    with expect_error(code):
        fight.set("ilse", **change)


@pytest.mark.parametrize(
    "text", ["move to", "step to", "withdraw from", "flee from", "escape from", "stab on"]
)
def test_narration_joins_the_word_to_its_target_with_a_preposition(fight, text):
    fight.do("ilse", text.split()[0], "goblin1")
    assert f"{text} Goblin 1" in fight.replay()
