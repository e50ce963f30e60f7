import json
import re
import subprocess
import sys

import pytest

from combatlog import Campaign
from combatlog.events import vocabulary as events
from combatlog.projections.html.charts import Series, create_step_plot
from combatlog.projections.html.replay_page import create_hit_point_series, render_replay_page
from combatlog.projections.narration.entries import narrate_fight
from combatlog.projections.replay_frames import FrameSequence, iterate_segments
from projections.html.page_fights import ILSE, OGRE, create_tracker_fight, play_bridge_fight
from support.errors import expect_error
from support.internals import get_history
from support.random_play import play_random_fight


def parse_replay_data(html):
    return json.loads(re.search(r'<script type="application/json" id="reel">(.*?)<', html)[1])


def summarize_combatants(combatants):
    return {
        combatant.name: (
            combatant.hp,
            combatant.temp_hp,
            set(combatant.conditions),
            combatant.defeated,
            combatant.at,
        )
        for combatant in combatants
    }


def get_series_endpoints(view):
    sequence = FrameSequence()
    for segment in iterate_segments(view):
        sequence.add_segment(segment)
    all_series = create_hit_point_series(sequence, max(len(sequence.frames) - 1, 1))
    return {series.name: (series.values[0][1], series.values[-1][1]) for series in all_series}


@pytest.mark.parametrize("seed", range(3))
def test_each_segment_status_matches_the_reduced_events(rules, seed):
    fight = play_random_fight(rules, seed)
    state = fight.ruleset.initial_state
    for segment in iterate_segments(fight.view()):
        state = fight.ruleset.apply_events(state, segment.events)
        assert summarize_combatants(segment.status.combatants) == summarize_combatants(
            state.combatants.values()
        )
        assert segment.status.round == state.round


@pytest.mark.parametrize("player", [False, True])
def test_segments_partition_the_narration_with_at_most_one_action_each(rules, player):
    view = play_random_fight(rules, 1, dice="engine").view(player=player)
    segments = list(iterate_segments(view))
    assert [entry for segment in segments for entry in segment.entries] == narrate_fight(view)
    assert [segment.status.step for segment in segments if not segment.part] == [
        s.step for s in view.steps
    ]
    assert (
        max(sum(isinstance(e, events.Acted) for e in segment.events) for segment in segments) == 1
    )


def test_the_player_page_contains_no_secret():
    lurker = {"name": "Lurker", "side": "shadows", "hp": 8641, "initiative": 9, "hidden": True}
    fight = create_tracker_fight(ILSE, OGRE | {"hp": 97531, "ac": 7717, "vague": True}, lurker)
    fight.damage("Ogre", 50000, by="Ilse")
    fight.damage("Ilse", 4, by="Lurker")
    fight.note("the bridge is trapped", secret=True)
    secrets = ["Lurker", "shadows", "8641", "97531", "47531", "7717", "trapped"]
    full, shared = (render_replay_page(fight.view(player=player)) for player in (False, True))

    assert [secret for secret in secrets if secret not in full] == []
    assert [secret for secret in secrets if secret in shared] == []
    assert get_history(fight).start_event.seed not in full
    cards = [frame.get("cards", {}).get("1", {}) for frame in parse_replay_data(shared)["frames"]]
    assert [(card["hp"], card["fill"]) for card in cards if "hp" in card] == [
        ("unhurt", 100),
        ("bloodied", 50),
    ]
    assert re.findall('<li class="hue-.*<bdi>(.*)<.bdi>', shared) == ["Ilse"], "the chart's lines"


def test_a_frame_holds_only_what_changed():
    fight = create_tracker_fight(ILSE | {"count": 50}, OGRE | {"count": 50})
    fight.damage("Ogre 7", 10)
    frame = parse_replay_data(render_replay_page(fight.view()))["frames"][-1]
    assert frame == {"cards": {"56": {"hp": "30/40", "fill": 75}}, "swings": {"56": -10}}


def test_many_combatants_are_charted_as_side_totals_with_hit_points_clamped_at_zero():
    fight = create_tracker_fight(ILSE | {"count": 6}, OGRE | {"count": 6})
    fight.damage("Ogre 1", 100)
    fight.remove("Ilse 2")
    assert get_series_endpoints(fight.view()) == {
        "party, in total": (180, 150),
        "foes, in total": (240, 200),
    }


def test_a_side_with_vague_members_is_not_charted_as_a_total():
    troll = OGRE | {"name": "Troll", "vague": True}
    fight = create_tracker_fight(ILSE | {"count": 6}, OGRE | {"count": 6}, troll)
    assert get_series_endpoints(fight.view(player=True)) == {
        "party, in total": (180, 180),
        "foes, as far as known": (240, 240),
    }


def test_a_frame_has_no_hit_point_delta_for_a_withheld_amount():
    fight = create_tracker_fight(ILSE, OGRE | {"vague": True})
    fight.damage("Ogre", 25)
    fight.heal("Ogre", 9)
    *_, damage, healing = parse_replay_data(fight.replay_html(player=True))["frames"]
    assert damage == {"cards": {"1": {"hp": "bloodied", "fill": 50}}, "swings": {"1": -25}}
    assert healing == {"cards": {"1": {"hp": "hurt", "fill": 75}}}


def test_a_step_line_is_interrupted_where_a_value_is_missing():
    series = Series("Ilse", "hue-0", [(0, 10), (1, 5), (2, None), (3, 0)])
    plot = create_step_plot(4, {}, [series])
    x = [plot.left + (plot.right - plot.left) * quarter / 4 for quarter in range(5)]
    top, middle, bottom = (plot.top + (plot.bottom - plot.top) * half / 2 for half in range(3))
    expected = f"M{x[0]} {top}H{x[1]}V{middle}H{x[2]}M{x[3]} {bottom}H{x[4]}"
    assert plot.shapes[0].path == expected


def test_tokens_are_unique_for_similar_names():
    names = ["Goblin 1", "Ghoul 1", "Old Tom", "Vera", "Vex", "V", "v 2", "?"]
    fight = create_tracker_fight(*(ILSE | {"name": name} for name in names), OGRE)
    tokens = parse_replay_data(render_replay_page(fight.view()))["tokens"]
    assert tokens == ["G1", "Gh", "OT", "Ve", "Vx", "V", "V2", "?", "Og"]


def test_a_round_range_omits_other_rounds_and_starts_from_their_state():
    html = render_replay_page(play_bridge_fight().view(), 2, 2)
    assert re.findall("<h3>(Round .)</h3>", html) == ["Round 2"]
    cards = parse_replay_data(html)["frames"][0]["cards"]
    assert (cards["0"]["hp"], cards["1"]["hp"], cards["1"]["tags"]) == ("24/30", "30/40", ["prone"])


def test_a_round_beyond_the_last_is_refused():
    with expect_error("out_of_range", round_count=3):
        render_replay_page(play_bridge_fight().view(), 4)


def test_the_command_saves_the_chosen_rounds_as_utf_8(run_cli):
    with Campaign(run_cli.campaign) as campaign:
        play_bridge_fight(campaign, "pont \N{DRAGON}")
    run_cli("replay --rounds 2- --html", file := run_cli.directory / "replay.html")
    html = file.read_text(encoding="utf-8")
    assert re.findall("<h3>(Round .)</h3>", html) == ["Round 2", "Round 3"]
    assert "<title>pont \N{DRAGON}: a replay</title>" in html
    assert run_cli.get_error_code("replay --html", run_cli.campaign) == "protected_path"


def test_rendering_is_deterministic():
    fight = play_bridge_fight()
    assert render_replay_page(fight.view()) == render_replay_page(fight.view())


def test_the_replay_modules_do_not_import_duckdb():
    modules = "combatlog.projections.html.replay_page, combatlog.console.subcommands.inspection"
    program = f"import sys, {modules}; sys.exit('duckdb' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
