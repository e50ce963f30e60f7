"""`set` with relative values, and the initiative that `--carry` copies."""

import pytest
from msgspec.structs import replace

from support.errors import expect_error
from support.fights import ROSTERS, create_table_fight, get_open_question
from support.tracker import create_combatant

ROSTER = {
    "combatant": [
        create_combatant(
            "Vex", "1d20+30", side="party", hp=20, figures={"slots": 2, "size": "small"}
        ),
        create_combatant("Bo", 5, side="party", hp=12),
    ]
}


@pytest.fixture
def fight(campaign):
    """Vex has initiative 40."""
    fight = campaign.new_fight("a", "tracker", ROSTER, dice="table")
    fight.answer(10)
    return fight


def test_lowering_max_hp_is_not_damage(campaign, fight):
    fight.set("vex", max_hp=10)
    assert fight.state["Vex"].hp == 10
    assert campaign.query("SELECT count(*) AS row_count FROM damage") == [{"row_count": 0}]
    assert campaign.query("SELECT min(hp) AS hp FROM hit_points WHERE who = 'Vex'") == [{"hp": 10}]


def test_delta_changes_one_table_entry(fight):
    fight.set("vex", **{"Figures.slots-": "1"})
    assert fight.state["Vex"].sheet.figures == {"slots": 1, "size": "small"}
    assert "set Vex figures.slots-=1" in fight.transcript()


def test_delta_applies_to_each_targets_own_value(campaign, fight):
    fight.set("party*", **{"hp-": 3, "max_hp+": 5, "initiative+": 1})
    hit_points = [(combatant.hp, combatant.max_hp) for combatant in fight.state.combatants.values()]
    assert hit_points == [(17, 25), (9, 17)]
    assert fight.state.initiative == {"Vex": 41, "Bo": 6}
    assert campaign.audit().findings == []


def test_delta_changes_a_number_in_a_nested_struct(campaign):
    fight = campaign.new_fight("a", "spellchrome", ROSTERS / "spellchrome-yard.toml", seed="1")
    rider = next(
        combatant for combatant in fight.state.combatants.values() if combatant.sheet.mount
    )
    fight.set(rider.name, **{"mount.speed+": 10})
    expected = replace(rider.sheet.mount, speed=rider.sheet.mount.speed + 10)
    assert fight.state[rider.name].sheet.mount == expected


def test_delta_is_reapplied_after_an_amendment(fight):
    fight.set("vex", **{"figures.slots-": 1})
    fight.amend(1, fight.instead.set("vex", **{"figures.slots+": 3, "hp+": 2}))
    assert (fight.state["Vex"].sheet.figures["slots"], fight.state["Vex"].max_hp) == (4, 22)


@pytest.mark.parametrize(
    ("stats", "code"),
    [
        ({"figures.slot-": 1}, "unknown_name"),
        ({"figures.size+": 1}, "not_a_number"),
        ({"keeps_turn+": 1}, "not_a_number"),
        ({"ac+": 1}, "not_a_number"),
        ({"max_hp-": 20}, "invalid_value"),
        ({"temp_hp-": 1}, "out_of_range"),
        ({"hp+": 1}, "hp_over_maximum"),
        ({"hp-": "x"}, "invalid_value"),
        ({"hp": 5, "hp-": 1}, "duplicate_key"),
        ({"figures.slots*": 2}, "invalid_operator"),
        ({"figures": "slots-=1"}, "invalid_operator"),
    ],
)
def test_invalid_delta_is_refused(fight, stats, code):
    with expect_error(code):
        fight.set("vex", **stats)


def test_misspelled_table_key_gets_a_suggestion(fight):
    with expect_error("unknown_name", name="slot") as caught:
        fight.set("vex", **{"figures.slot-": 1})
    assert "did you mean slots" in str(caught.value)


def test_operator_key_is_refused_outside_set(fight):
    with expect_error("invalid_operator", key="damage", operator="-="):
        fight.do("vex", "stab", "bo", **{"damage-": 1})
    with expect_error("invalid_operator", key="figures.ki", operator="+="):
        fight.add(**create_combatant("Ogre", 3), **{"figures.ki+": 1})


def test_signed_initiative_in_add_is_a_modifier():
    fight = create_table_fight("tracker", create_combatant("Vex", 30))
    fight.add(**create_combatant("Ogre", "+2"))
    assert get_open_question(fight) == ("Ogre", "initiative")
    fight.answer(11)
    fight.add(**create_combatant("Ooze", "(-1)"))
    assert fight.state.initiative == {"Vex": 30, "Ogre": 13, "Ooze": -1}


def test_carry_restores_initiative_overridden_by_a_number(campaign, fight):
    fight.set("vex", initiative=4)
    fight.set("party*", **{"initiative-": 2})
    second_fight = campaign.new_fight("b", "tracker", carry=["a:party"])
    assert [combatant.sheet.initiative for combatant in second_fight.state.combatants.values()] == [
        "1d20+30",
        5,
    ]


def test_carry_keeps_initiative_set_to_dice_or_set_after_the_end(campaign, fight):
    fight.set("vex", initiative="1d20+4")
    fight.answer(10)
    fight.set("vex", initiative=2)
    fight.end()
    fight.set("bo", initiative=9)
    second_fight = campaign.new_fight("b", "tracker", carry=["a:party"])
    assert [combatant.sheet.initiative for combatant in second_fight.state.combatants.values()] == [
        "1d20+4",
        9,
    ]


def test_command_line_and_prompt_accept_deltas(run_cli):
    run_cli("new a --rules tracker")
    run_cli("add Vex side=party hp=20 initiative=9 figures.slots=3")
    assert "3, now 2" in run_cli("set vex figures.slots-=1")
    assert "2, now 4" in run_cli("play", stdin="set vex figures.slots+=2")


@pytest.mark.parametrize("prefix", ["", "vex ", "do vex "])
@pytest.mark.parametrize("action", ["slash", "attack", "stab", "shoot", "hit", "bite"])
def test_amount_without_a_key_names_the_damage_parameter(run_cli, prefix, action):
    run_cli("new a --rules tracker")
    run_cli("add Vex side=party hp=20 initiative=9")
    run_cli("add Goblin side=foes hp=7 initiative=3 count=2")
    run_cli("next")
    result = run_cli.invoke_command("play", stdin=f"{prefix}{action} goblin1 5")
    assert (result.exit_code, "write damage=5" in result.stderr) == (1, True)
