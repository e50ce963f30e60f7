from combatlog.events.vocabulary import Moved
from support.errors import expect_error
from support.fights import find_last_event
from support.sns import create_fight, create_guard, create_ragna


def test_segment_allows_the_normal_distance_and_no_more():
    fight = create_fight(create_ragna((0, 0), move=10), create_guard((9, 0)))
    with expect_error("too_far", distance=15, limit=10):
        fight.do("Ragna", "move", to="3,0")
    fight.do("Ragna", "move", to="1,0")
    fight.do("Ragna", "move", "Guard")
    assert fight.state["Ragna"].at == (2, 0)
    with expect_error("no_movement_left"):
        fight.do("Ragna", "move", "Guard")
    fight.next()
    fight.do("Ragna", "move", "Guard")
    assert fight.state["Ragna"].at == (4, 0)


def test_without_positions_the_intention_gives_the_distance():
    fight = create_fight(create_ragna(move=10), create_guard())
    with expect_error("too_far", distance=11, limit=10):
        fight.do("Ragna", "move", feet=11)
    fight.do("Ragna", "move", feet=10)
    assert find_last_event(fight, Moved) == Moved("Ragna", "walk", 10)


def test_normal_movement_gives_no_modifier_and_provokes_nothing():
    fight = create_fight(
        create_ragna((0, 0), defence=6), create_guard((2, 0)), create_guard((-1, 0), "Sentry")
    )
    fight.do("Ragna", "move", "Guard")
    fight.do("Ragna", "attack", "Guard")
    fight.answer(10, 3)
    assert (fight.state["Guard"].hp, fight.status()["Ragna"].figures["defence"]) == (27, 16)


def test_segment_is_for_walking_or_for_charging():
    fight = create_fight(create_ragna((0, 0)), create_guard((9, 0)))
    fight.do("Ragna", "move", "Guard")
    with expect_error("already_moved"):
        fight.do("Ragna", "charge", "Guard")
    fight.do("Guard", "charge", "Ragna")
    fight.do("Guard", "call-off")
    with expect_error("already_charged"):
        fight.do("Guard", "move", "Ragna")


def test_splitting_a_move_does_not_make_diagonals_cheaper():
    fight = create_fight(create_ragna((0, 0), move=10), create_guard((9, 0)))
    fight.do("Ragna", "move", to="1,1")
    with expect_error("too_far", distance=10):
        fight.do("Ragna", "move", to="2,2")


def test_slow_combatant_can_take_one_step_into_difficult_ground():
    fight = create_fight(create_ragna((0, 0)), create_guard((9, 0)), map={"difficult": [[1, 0]]})
    with expect_error("too_far", limit=5):
        fight.do("Ragna", "move", to="2,0")
    fight.do("Ragna", "move", to="1,0")
    assert fight.state["Ragna"].at == (1, 0)


def test_path_avoids_an_ally():
    fight = create_fight(create_guard((0, 0)), create_guard((1, 0), "Sentry"), create_ragna((6, 0)))
    fight.do("Guard", "move", "Ragna")
    assert fight.state["Guard"].at in ((1, 1), (1, -1))
