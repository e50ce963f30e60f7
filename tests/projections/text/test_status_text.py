import pytest

from combatlog import Campaign
from combatlog.projections.text.lines import align_columns, draw_bar
from combatlog.projections.text.status import render_status
from support.fights import ROSTERS, create_table_fight

ILSE = {"name": "Ilse", "side": "party", "hp": 30, "initiative": 15, "player": "ann"}
OGRE = {"name": "Ogre", "side": "foes", "hp": 40, "initiative": 5}


def list_status_rows(status):
    """Return the lines below the title, with single spaces."""
    return [" ".join(line.text.split()) for line in render_status(status)][1:]


def test_a_status_shows_the_player_and_only_a_health_word_for_a_vague_foe():
    fight = create_table_fight("tracker", ILSE, OGRE)
    fight.damage("Ilse,Ogre", 9)
    assert list_status_rows(fight.for_viewer("ann").status()) == [
        "> 15 Ilse party ███████░░░ 21/30 played by ann",
        "Ogre foes hurt",
        "Waiting for Ilse to act, or `next`",
    ]


@pytest.mark.parametrize("turn_count", range(3))
@pytest.mark.parametrize("is_ended", [False, True])
def test_a_status_is_in_turn_order_whoever_has_the_turn(turn_count, is_ended):
    lurker = OGRE | {"name": "Lurker", "initiative": 9, "hidden": True}
    fight = create_table_fight("tracker", OGRE, lurker, ILSE)
    for _ in range(turn_count):
        fight.next()
    if is_ended:
        fight.end()
    first_row, second_row, _ = list_status_rows(fight.status(player=True))
    assert "Ilse party" in first_row
    assert "Ogre foes" in second_row


def test_several_open_questions_are_listed_with_ids_and_players():
    fight = create_table_fight("tracker", *(row | {"initiative": "1d20"} for row in (ILSE, OGRE)))
    ilse_id, ogre_id = (question.id for question in fight.status().questions)
    expected = [
        "Open questions",
        f"{ilse_id} Ilse to roll 1d20 (initiative) played by ann",
        f"{ogre_id} Ogre to roll 1d20 (initiative)",
        "Waiting for Ilse to roll 1d20 (initiative)",
    ]
    assert list_status_rows(fight.status())[-4:] == expected
    output = fight.tell(fight.steps()[0]).splitlines()
    assert [" ".join(line.split()) for line in output[-4:]] == expected
    output = fight.tell(fight.answer(7, question=ogre_id))
    assert "Open questions" not in output
    assert output.endswith(expected[-1])


def test_a_secret_declaration_is_shown_without_its_action():
    fight = Campaign().new_fight("alley", "spherus", ROSTERS / "spherus-alley.toml")
    fight.set("Kojak", player="ann")
    fight.do("Jimmy", "uppercut", "Kojak")
    assert list_status_rows(fight.status())[1].endswith("declared uppercut on Kojak")
    assert list_status_rows(fight.for_viewer("ann").status())[1:] == [
        "Jimmy the Hands crime unhurt has declared",
        "Waiting for Kojak to declare, or `next`",
    ]


def test_columns_are_aligned_by_terminal_cells_and_an_empty_column_is_omitted():
    rows = [["龍", "", "a"], ["e\N{COMBINING ACUTE ACCENT}", "", "b"], ["abc", "", ""]]
    assert align_columns(rows) == ["龍   a", "e\N{COMBINING ACUTE ACCENT}    b", "abc"]


@pytest.mark.parametrize("max_hp", [7, 10, 30, 1000])
def test_a_bar_with_a_track_rounds_up_to_whole_cells(max_hp):
    for hp in range(-1, max_hp + 2):
        full_count = min(max(-(-10 * hp // max_hp), 0), 10)
        expected = "█" * full_count + "░" * (10 - full_count)
        assert draw_bar(hp / max_hp, 10, has_track=True) == expected
