"""Several questions can be open at once. Each has an id, and goes to one player."""

from itertools import permutations

import pytest

from combatlog import Campaign
from support.errors import expect_error
from support.random_play import load_roster

INITIATIVE = {"Ilse": 4, "Vex": 17, "Ogre": 9}


@pytest.fixture
def campaign():
    return Campaign()


@pytest.fixture
def fight(campaign):
    combatants = [
        {"name": "Ilse", "side": "party", "player": "ann"},
        {"name": "Vex", "side": "party", "player": "bo"},
        {"name": "Ogre", "side": "foes"},
    ]
    roster = {"combatant": [entry | {"hp": 20, "initiative": "1d20"} for entry in combatants]}
    return campaign.new_fight("cave", "tracker", roster, dice="table")


def get_question_ids(fight):
    return {question.who: question.id for question in fight.status().questions}


def test_everyone_is_asked_for_initiative_at_once(fight):
    questions = fight.status().questions
    assert [(q.who, q.player) for q in questions] == [
        ("Ilse", "ann"),
        ("Vex", "bo"),
        ("Ogre", None),
    ]
    assert len({question.id for question in questions}) == 3


@pytest.mark.parametrize("order", permutations(INITIATIVE))
def test_the_order_of_answers_changes_neither_the_ids_nor_the_result(campaign, fight, order):
    question_ids = get_question_ids(fight)
    for who in order:
        assert get_question_ids(campaign.fight()).items() <= question_ids.items()
        campaign.fight().answer(INITIATIVE[who], question=question_ids[who])
    assert fight.status().order == ("Vex", "Ogre", "Ilse")
    assert campaign.audit().findings == []


def test_answers_without_an_id_go_in_the_listed_order(fight):
    fight.answer(4, 17, 9)
    assert fight.status().order == ("Vex", "Ogre", "Ilse")


def test_a_players_answer_goes_to_their_own_question(fight):
    assert fight.for_viewer("bo").status().waiting.who == "Vex"
    fight.for_viewer("bo").answer(17, 20, 20)
    assert list(get_question_ids(fight)) == ["Ilse", "Ogre"]
    with expect_error("forbidden"):
        fight.for_viewer("bo").answer(1)
    with expect_error("forbidden"):
        fight.for_viewer("ann").answer(1, question=get_question_ids(fight)["Ogre"])
    fight.for_viewer("ann").answer(4)
    fight.answer(9)
    assert fight.status().order == ("Vex", "Ogre", "Ilse")


def test_an_answered_question_cannot_be_answered_again(fight):
    question_id = get_question_ids(fight)["Vex"]
    fight.answer(17, question=question_id)
    with expect_error("unknown_name"):
        fight.answer(20, question=question_id)


def test_a_players_question_is_still_theirs_after_another_player_answers(campaign, fight):
    ann, bo = (campaign.for_viewer(name).fight() for name in ("ann", "bo"))
    ann.answer(4)
    bo.answer(17)
    assert list(get_question_ids(fight)) == ["Ogre"]


def test_an_answer_that_was_given_out_of_order_can_be_amended(campaign, fight):
    question_ids = get_question_ids(fight)
    steps = {who: fight.answer(INITIATIVE[who], question=question_ids[who]) for who in INITIATIVE}
    fight.undo(3)
    for who in reversed(INITIATIVE):
        steps[who] = fight.answer(INITIATIVE[who], question=question_ids[who])
    fight.amend(steps["Vex"].step, fight.instead.answer(1))
    assert fight.status().order == ("Ogre", "Ilse", "Vex")
    assert campaign.audit().findings == []


def test_hiding_and_revealing_leave_the_questions_open(campaign, fight):
    question_ids = get_question_ids(fight)
    fight.hide("Ogre")
    assert get_question_ids(fight) == question_ids
    assert [c.name for c in fight.status(player=True).combatants] == ["Ilse", "Vex"]
    fight.answer(4)
    fight.reveal("Ogre")
    fight.answer(17)
    fight.hide("Ogre")
    fight.answer(9)
    assert fight.status().order == ("Vex", "Ogre", "Ilse")
    assert fight.status()["Ogre"].hidden
    assert campaign.audit().findings == []


@pytest.mark.parametrize("rules", ["spherus", "scarik", "ibase"])
def test_a_round_in_which_a_player_declared_waits_for_next(campaign, rules):
    roster = load_roster(rules, 0)
    roster["combatant"][0]["player"] = "ann"
    fight = campaign.new_fight("test", rules, roster, seed="seed")
    player_name = roster["combatant"][0]["name"]
    while fight.status().waiting:
        fight.answer(fight.status().waiting.options[0])
    for who in fight.status().awaited:
        command = fight.ruleset.tactic(fight.state, who)
        fight.execute(command, "ann" if who == player_name else None)
    status = fight.status()
    assert (status.round, status.awaited, status.waiting) == (1, (), None)
    with expect_error("forbidden"):
        fight.for_viewer("ann").next()
    fight.next()
    assert fight.status().round == 2 or fight.status().waiting
