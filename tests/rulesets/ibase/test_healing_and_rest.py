from combatlog import Campaign
from support.errors import expect_error
from support.ibase import (
    SPELLS,
    create_fight,
    create_hero,
    create_monster,
    get_conditions,
    get_figures,
    play_round,
)


def create_finished_fight(**stats):
    fight = create_fight(
        create_hero(current_hp=1, **stats),
        create_hero("Bo", spells=["balm", "spark"]),
        create_monster(),
    )
    fight.damage("orc", 20)
    return fight


def test_healing_is_once_a_day_until_rest_starts_a_new_one():
    fight = create_finished_fight()
    fight.do("bo", "heal", "hild", bonus=1)
    fight.answer(2)
    for action, params in (("heal", {}), ("cast", {"spell": "balm"})):
        with expect_error("already_healed"):
            fight.do("bo", action, "hild", **params)
    fight.do("party", "rest")
    fight.do("bo", "cast", "hild", spell="balm")
    fight.answer(5)
    assert fight.state["Hild"].hp == 9


def test_only_a_spell_can_save_someone_who_has_had_the_days_healing():
    fight = create_fight(
        create_hero(healed_today=True), create_hero("Bo", spells=["balm"]), create_monster()
    )
    fight.damage("hild", 10)
    assert play_round(fight).status().waiting.options == ("balm", "no")


def test_healing_an_unhurt_target_is_refused():
    with expect_error("target_unhurt", actor="Bo"):
        create_finished_fight().do("bo", "heal")


def test_rest_renews_spells_and_may_heal():
    fight = create_finished_fight(spells=["spark"], spells_used={"spark": 1})
    assert get_figures(fight)["spark"] == 0
    fight.do("hild", "rest", dice="1d3")
    fight.answer(3)
    assert (get_figures(fight)["spark"], fight.state["Hild"].hp) == (1, 4)


def test_there_is_no_rest_in_a_fight_and_no_harmful_spell_after_it():
    with expect_error("fight_in_progress"):
        create_fight(create_hero(), create_monster()).do("hild", "rest")
    with expect_error("fight_over", action="cast"):
        create_finished_fight().do("bo", "cast", "hild", spell="spark")


def test_those_who_fled_can_rest_afterwards():
    fight = play_round(create_fight(create_hero(healed_today=True), create_monster()), "hild flee")
    fight.do("hild", "rest")
    assert not fight.state["Hild"].sheet.healed_today


def test_wounds_broken_gear_spell_uses_and_the_days_healing_carry_to_the_next_fight():
    campaign = Campaign()
    party = [
        create_hero(shield="normal", armour="chain"),
        create_hero("Bo", spells=["balm"], armour="leather"),
    ]
    roster = {"combatant": [*party, create_monster()], "spell": SPELLS, "surprise_on": 0}
    first_fight = campaign.new_fight("first", "ibase", roster, dice="table")
    play_round(first_fight, "hild attack orc", "orc attack hild", answers=[1, 20, 1])
    first_fight.damage("hild", 9)
    play_round(first_fight, "bo cast hild", answers=[3])
    first_fight.damage("orc", 20)

    foes = {"combatant": [create_monster()]}
    second_fight = campaign.new_fight("second", "ibase", foes, carry="first:party")
    first_fight.undo(3)
    assert (second_fight.state["Hild"].hp, get_conditions(second_fight)) == (3, ("wounded",))
    assert get_figures(second_fight) == {
        "AC": 8,
        "weapon": "unarmed",
        "shield": 1,
        "death wounds": 1,
        "healed": "today",
    }
    assert get_figures(second_fight, "Bo")["balm"] == 2
