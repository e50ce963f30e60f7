import pytest

from combatlog.events.vocabulary import Attacked
from support.fights import find_last_event
from support.sns import start_charge


def get_defence(fight):
    return fight.status()["Ragna"].figures["defence"]


@pytest.mark.parametrize(
    ("bonus", "expected_remaining"),
    [(7, 3), (6, 3), (5, 2), (4, 2), (3, 1), (2, 0), (0, -2), (-3, -5)],
)
def test_chargers_defence_is_halved_or_two_lower_whichever_is_worse(bonus, expected_remaining):
    assert get_defence(start_charge(25, charger={"defence": bonus})) == 10 + expected_remaining


@pytest.mark.parametrize(("face", "outcome"), [(19, "hit"), (18, "miss")])
def test_defence_from_spells_is_untouched(face, outcome):
    fight = start_charge(25, False, {"defence": 6, "spell_defence": 6})
    fight.do("Guard", "attack", "Ragna")
    fight.answer(face)
    assert find_last_event(fight, Attacked).outcome == outcome


@pytest.mark.parametrize("called_off", [True, False])
def test_penalty_lasts_to_the_end_of_the_segment_in_which_the_charge_ends(called_off):
    fight = start_charge(25 if called_off else 20, charger={"defence": 8})
    fight.next()
    if called_off:
        fight.do("Ragna", "call-off")
    else:
        fight.answer(1)
    assert get_defence(fight) == 14
    fight.next()
    assert get_defence(fight) == 18


@pytest.mark.parametrize(("defence_bonus", "expected_defence"), [(4, 10 + 5), (-4, 10 + 3 - 4)])
def test_charging_halves_a_situational_bonus_but_not_a_penalty(defence_bonus, expected_defence):
    fight = start_charge(40, False, {"defence": 6})
    fight.do("Guard", "attack", "Ragna", defence_bonus=defence_bonus)
    fight.answer(1)
    assert find_last_event(fight, Attacked).defence == expected_defence
