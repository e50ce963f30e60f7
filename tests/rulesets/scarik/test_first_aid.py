import pytest

from support.errors import expect_error
from support.scarik import create_aled, create_duel, create_saxon, get_conditions, play_exchange


def create_healer(**stats):
    return create_aled(skills={"first-aid": 10}, **stats)


def play_first_aid(*answers, wound=None, **stats):
    fight = create_duel(create_healer(**{"current_hp": 20, "wounds": [2, 7]} | stats))
    fight.end()
    fight.do("Aled", "first-aid", "Aled", wound=wound)
    fight.answer(*answers)
    return fight


@pytest.mark.parametrize(
    ("answers", "hp", "aggravation"),
    [((9, 3), 23, 0), ((10, 3), 26, 0), ((11,), 20, 0), ((20, 3), 17, 3)],
)
def test_any_result_marks_the_largest_wound_as_treated(answers, hp, aggravation):
    target = play_first_aid(*answers).state["Aled"]
    assert (target.hp, target.sheet.wounds, target.sheet.aggravation) == (hp, (2,), aggravation)


def test_healing_is_capped_at_the_wound_size():
    assert play_first_aid(10, 3, wound=2).state["Aled"].hp == 22


def test_first_aid_never_heals_aggravation():
    fight = play_first_aid(10, 3, current_hp=24, wounds=[4], aggravation=3)
    assert fight.state["Aled"].hp == 26
    with expect_error("no_untreated_wound"):
        fight.do("Aled", "first-aid", "Aled")


def test_first_aid_requires_the_skill_and_a_wound_of_the_given_size():
    with expect_error("insufficient_skill", skill="first-aid"):
        create_duel().do("Aled", "first-aid", "Saxon")
    with expect_error("unknown_wound", wound=5) as caught:
        play_first_aid(1, wound=5)
    assert "choose 2 or 7" in str(caught.value)


def test_first_aid_in_a_fight_takes_the_round_and_can_recover_an_ally():
    fight = create_duel(
        create_healer(), create_saxon(), create_aled(name="Bran", current_hp=6, wounds=[23])
    )
    assert get_conditions(fight, "Bran") == {"unconscious"}
    fight.do("Aled", "first-aid", "Bran")
    fight.next()
    fight.answer(5, 1)
    assert (fight.state.round, fight.state["Bran"].defeated) == (2, False)


def test_first_aid_is_refused_while_engaged():
    fight = play_exchange(create_duel(create_healer()), 19, 5, 12)
    with expect_error("actor_engaged", foes=["Saxon"]):
        fight.do("Aled", "first-aid", "Aled")


def test_a_defeated_foe_who_is_treated_after_the_fight_surrenders():
    fight = create_duel(create_healer(), create_saxon(current_hp=10))
    fight.damage("Saxon", 3)
    fight.do("Aled", "first-aid", "Saxon")
    fight.answer(5, 2)
    assert (get_conditions(fight, "Saxon"), fight.state.over) == ({"surrendered"}, True)


@pytest.mark.parametrize(
    ("condition", "code"), [("dead", "target_dead"), ("fled", "target_defeated")]
)
def test_first_aid_is_refused_for_a_target_who_is_dead_or_has_fled(condition, code):
    fight = create_duel(create_healer())
    fight.effect("Saxon", condition)
    with expect_error(code):
        fight.do("Aled", "first-aid", "Saxon")
