import pytest

from combatlog.events.vocabulary import Attacked
from support.fights import find_events, get_open_question
from support.ibase import create_fight, create_hero, create_monster, get_conditions, play_round


def create_morale_fight(count=6, *others):
    return create_fight(create_hero(), create_monster(count=count, morale=7), *others)


def kill_and_play_round(fight, who, *morale_rolls):
    fight.damage(who, 99)
    return play_round(fight, answers=morale_rolls)


@pytest.mark.parametrize(("roll", "expected_conditions"), [(7, ()), (8, ("fled",))])
def test_the_first_death_triggers_a_check_that_fails_over_the_score(roll, expected_conditions):
    fight = kill_and_play_round(create_morale_fight(), "orc1")
    assert get_open_question(fight) == ("foes", "morale")
    fight.answer(roll)
    assert (get_conditions(fight, "Orc 2"), fight.state.over) == (
        expected_conditions,
        bool(expected_conditions),
    )


def test_the_second_check_comes_at_half_down_and_two_passes_end_them():
    fight = kill_and_play_round(create_morale_fight(), "orc1", 7)
    assert get_open_question(kill_and_play_round(fight, "orc2")) is None
    assert get_open_question(kill_and_play_round(fight, "orc3")) == ("foes", "morale")
    fight.answer(7)
    fight.effect("orc5", "shaken")
    assert get_open_question(kill_and_play_round(fight, "orc4")) is None


def test_one_check_covers_a_first_death_that_is_also_half():
    fight = kill_and_play_round(create_morale_fight(2), "orc1", 7)
    assert get_open_question(play_round(fight)) is None


def test_each_member_has_their_own_score_and_12_never_fails():
    fight = create_morale_fight(3, create_monster("Chief", morale=9), create_monster("Zealot"))
    kill_and_play_round(fight, "orc1", 9)
    assert [combatant.name for combatant in fight.state.get_active_combatants()] == [
        "Hild",
        "Chief",
        "Zealot",
    ]


def test_retainers_check_but_other_characters_do_not():
    fight = create_fight(
        create_hero(), create_hero("Bo"), create_hero("Porter", morale=6), create_monster()
    )
    assert get_open_question(kill_and_play_round(fight, "bo")) is None
    play_round(fight, answers=[7])
    assert (get_conditions(fight), get_conditions(fight, "Porter")) == ((), ("fled",))


def test_those_who_fail_lose_their_attack_and_are_easier_to_hit():
    fight = create_morale_fight(2)
    fight.damage("orc1", 99)
    play_round(fight, "hild attack orc2", "orc2 attack hild", answers=[8, 11, 1], first_side="foes")
    assert [(event.source, event.outcome) for event in find_events(fight, Attacked)] == [
        ("Hild", "hit")
    ]


def test_the_cornered_surrender_when_they_fail():
    fight = create_morale_fight(2)
    fight.effect("orc2", "cornered")
    assert "surrendered" in get_conditions(kill_and_play_round(fight, "orc1", 8), "Orc 2")


def test_the_game_master_calls_for_a_check_by_ruling_someone_shaken():
    fight = create_morale_fight(2)
    fight.effect("orc1", "shaken")
    play_round(fight, answers=[8])
    assert (get_conditions(fight, "Orc 1"), get_conditions(fight, "Orc 2")) == (("fled",), ())
