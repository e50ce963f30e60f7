import pytest

from combatlog.events.vocabulary import Moved
from support.errors import expect_error
from support.fights import find_events, find_last_event
from support.sns import (
    SPEAR,
    create_fight,
    create_guard,
    create_ragna,
    parametrize_has_map,
    start_charge,
)


@pytest.mark.parametrize(("face", "square"), [(10, (1, 0)), (11, (2, 0))])
def test_push_back_must_beat_the_opposed_roll_and_a_tie_holds(face, square):
    fight = create_fight(create_ragna((0, 0), might=3), create_guard((1, 0), might=1))
    fight.do("Ragna", "push-back", "Guard")
    fight.answer(face, 12)
    assert (fight.state["Guard"].at, fight.state.count_attacks_left("Ragna")) == (square, 0)


@pytest.mark.parametrize(("face", "conditions"), [(10, ()), (11, ("prone",))])
def test_knock_down_must_beat_the_opposed_roll_and_a_tie_holds(face, conditions):
    fight = create_fight(create_ragna(), create_guard())
    fight.do("Ragna", "knock-down", "Guard", bonus=3, resist_bonus=1)
    fight.answer(face, 12)
    assert fight.state["Guard"].conditions == conditions


@parametrize_has_map
@pytest.mark.parametrize("blow", ["push-back", "knock-down"])
@pytest.mark.parametrize(
    ("feet", "resisted", "wins"), [(10, 12, False), (10, 11, True), (15, 14, False), (15, 13, True)]
)
def test_charge_adds_two_or_four_to_a_shove(has_map, blow, feet, resisted, wins):
    fight = start_charge(feet, has_map, {"charge": 15}, blow=blow)
    fight.answer(10, resisted)
    pushed = bool(find_events(fight, Moved, who="Guard", feet=5))
    prone = "prone" in fight.state["Guard"].conditions
    assert (pushed, prone) == (wins and blow == "push-back", wins and blow == "knock-down")


def test_shoves_need_bodily_contact_whatever_the_weapon():
    fight = create_fight(create_ragna((0, 0), weapons=[SPEAR]), create_guard((2, 0)))
    with expect_error("out_of_reach", reach=5):
        fight.do("Ragna", "push-back", "Guard")
    fight.do("Ragna", "charge", "Guard", blow="knock-down")
    assert fight.state["Ragna"].at == (1, 0)


def test_wall_stops_a_push():
    fight = create_fight(create_ragna((0, 0)), create_guard((1, 0)), map={"blocked": [[2, 0]]})
    fight.do("Ragna", "push-back", "Guard")
    fight.answer(20, 1)
    assert fight.state["Guard"].at == (1, 0)
    assert "nowhere to be pushed" in fight.replay()


def test_being_pushed_ends_a_brace_but_uses_up_no_movement():
    fight = create_fight(create_ragna((0, 0)), create_guard((1, 0), weapons=[SPEAR]), push_feet=10)
    fight.do("Guard", "brace")
    fight.do("Ragna", "push-back", "Guard")
    fight.answer(20, 1)
    assert (fight.state["Guard"].at, fight.state["Guard"].conditions) == ((3, 0), ())
    fight.do("Guard", "move", "Ragna")
    assert find_last_event(fight, Moved).to == (2, 0)
