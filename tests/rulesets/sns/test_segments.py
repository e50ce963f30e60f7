from support.errors import expect_error
from support.sns import create_fight, create_guard, create_ragna, skip_segments


def get_round_and_segment(fight):
    return fight.state.round, fight.state.segment


def test_round_is_ten_segments_in_order():
    fight = create_fight(create_ragna(), create_guard())
    times = []
    for _ in range(11):
        times.append(get_round_and_segment(fight))
        fight.next()
    assert times == [*((1, segment) for segment in range(1, 11)), (2, 1)]


def test_next_round_runs_to_the_first_segment_of_the_next():
    fight = create_fight(create_ragna(), create_guard())
    skip_segments(fight, 3)
    fight.next(whole_round=True)
    assert get_round_and_segment(fight) == (2, 1)


def test_effect_of_one_round_lasts_ten_segments():
    fight = create_fight(create_ragna(), create_guard())
    skip_segments(fight, 3)
    fight.effect("Ragna", "blessed", rounds=1)
    skip_segments(fight, 9)
    assert fight.state["Ragna"].conditions == ("blessed",)
    fight.next()
    assert (get_round_and_segment(fight), fight.state["Ragna"].conditions) == ((2, 4), ())


def test_attack_is_restored_with_the_round_and_no_sooner():
    fight = create_fight(create_ragna(), create_guard())
    fight.do("Ragna", "attack", "Guard")
    fight.answer(1)
    skip_segments(fight, 9)
    with expect_error("no_attack_left", scope="round"):
        fight.do("Ragna", "attack", "Guard")
    fight.next()
    fight.do("Ragna", "attack", "Guard")
    assert fight.status().waiting.who == "Ragna"


def test_attacks_are_limited_by_the_segment_as_well_as_the_round():
    fight = create_fight(create_ragna(attacks_per_round=3, attacks_per_segment=2), create_guard())
    for _ in range(2):
        fight.do("Ragna", "attack", "Guard")
        fight.answer(1)
    with expect_error("no_attack_left", scope="segment"):
        fight.do("Ragna", "attack", "Guard")
    fight.next()
    fight.do("Ragna", "attack", "Guard")
    fight.answer(1)
    with expect_error("no_attack_left", scope="round"):
        fight.do("Ragna", "attack", "Guard")
