"""The replay, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from combatlog import Campaign
from combatlog.projections.html.replay_page import render_replay_page
from projections.html.page_fights import (
    ILSE,
    MARKUP_NAMES,
    OGRE,
    create_tracker_fight,
    play_bridge_fight,
    play_declared_round,
    play_markup_fight,
)
from support.fights import ROSTERS
from support.random_play import play_random_fight

READ_HIT_POINTS_SCRIPT = """() => {
  const hitPointsByStep = {};
  const timeline = document.getElementById("timeline");
  for (let index = timeline.max; index >= 0; index--) {
    timeline.value = index;
    timeline.dispatchEvent(new Event("input"));
    const cards = [...document.querySelectorAll(".card")];
    const getText = (card, part) => card.querySelector(part).textContent;
    hitPointsByStep[document.getElementById("link").textContent] =
      Object.fromEntries(cards.map((card) => [getText(card, ".name"), getText(card, ".hp")]));
  }
  return hitPointsByStep;
}"""


@pytest.fixture(scope="module")
def html():
    return render_replay_page(play_bridge_fight().view())


def get_texts(page, selector):
    return page.locator(selector).all_text_contents()


def get_position(page):
    return page.locator("#scene").text_content(), page.locator("#link").text_content()


def test_a_link_opens_a_step_with_its_bars_conditions_order_and_narration(open_page, html):
    page = open_page(html, "#step-5")
    assert get_position(page) == ("Round 1", "step 5")
    assert get_texts(page, ".hp") == ["24/30", "30/40"]
    widths = [page.locator(bar).first.bounding_box()["width"] for bar in (".bar b", ".bar")]
    assert widths[0] / widths[1] == pytest.approx(24 / 30, abs=0.01)
    assert get_texts(page, ".tag") == ["prone"]
    assert get_texts(page, "#order bdi") == ["Ilse", "Ogre"]
    assert get_texts(page, "#order [aria-current] bdi") == ["Ogre"]
    expect(page.locator("#story [aria-current]")).to_contain_text("Ilse takes 6 damage")
    expect(page.locator("#story")).to_contain_text("(3d6: 6, 6, 1): 13 + 2")


def test_keys_seek_and_update_the_url(open_page, html):
    page = open_page(html, "#step-4")
    for key, expected in [
        ("ArrowRight", ("Round 1", "step 5")),
        ("PageDown", ("Round 2", "step 6")),
        ("End", ("Round 3", "step 13")),
        ("ArrowRight", ("Round 3", "step 13")),
        ("PageUp", ("Round 3", "step 10")),
        ("Home", ("Not begun", "step 1.1")),
        ("ArrowLeft", ("Not begun", "step 1.1")),
        ("PageDown", ("Round 1", "step 1")),
    ]:
        page.keyboard.press(key)
        assert get_position(page) == expected, key
    expect(page).to_have_url(re.compile("#step-1$"))


def test_the_timeline_the_narration_and_the_chart_all_seek(open_page, html):
    page = open_page(html)
    page.get_by_label("Timeline").fill("2")
    assert get_position(page)[1] == "step 2"
    page.get_by_text("Ilse takes 9 damage").click()
    assert get_position(page)[1] == "step 9"
    cursor = page.locator(".cursor").bounding_box()
    page.get_by_role("link", name="3", exact=True).click()
    expect(page.locator("#link")).to_have_text("step 3")
    page.mouse.click(cursor["x"], cursor["y"] + 20)
    assert get_position(page)[1] == "step 9"


def test_space_toggles_playback_which_stops_at_the_end(open_page, html):
    page = open_page(html, "#step-9")
    page.clock.install(time=0)
    page.clock.pause_at(60)
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_accessible_name("Pause")
    page.keyboard.press("Space")
    page.clock.run_for(60_000)
    assert get_position(page)[1] == "step 10"
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(60_000)
    assert get_position(page)[1] == "step 13"
    expect(page.locator("#play")).to_have_accessible_name("Play")


def test_a_link_to_an_undone_step_opens_the_one_before(open_page):
    fight = create_tracker_fight(ILSE, OGRE)
    fight.damage("Ogre", 1)
    fight.damage("Ogre", 20)
    fight.undo()
    fight.damage("Ogre", 2)
    page = open_page(render_replay_page(fight.view()), "#step-3")
    assert (get_position(page)[1], get_texts(page, ".hp")) == ("step 2", ["30/30", "39/40"])


def test_a_link_scrolls_a_long_narration_to_its_segment(open_page):
    fight = create_tracker_fight(ILSE, OGRE)
    for _ in range(40):
        fight.note("a very long speech " * 80)
        fight.next(whole_round=True)
    page = open_page(render_replay_page(fight.view()), f"#step-{fight.step}")
    page.screenshot()  # Lets the layout settle.
    expect(page.locator("#story [aria-current]")).to_be_in_viewport(ratio=0.9)


def test_a_declared_round_plays_one_action_at_a_time(open_page):
    page = open_page(render_replay_page(play_declared_round().view()))
    actions = []
    for _ in range(page.locator("#story li").count()):
        if action_lines := get_texts(page, "#story [aria-current] .action"):
            actions.append([line.partition(":")[0] for line in action_lines])
            assert get_texts(page, ".card.acting .name") == actions[-1]
        page.keyboard.press("ArrowRight")
    assert sorted(actions) == [["Jimmy the Hands"], ["Kojak"]]


def test_seeking_backwards_shows_the_hit_points_of_each_step(open_page, rules):
    fight = play_random_fight(rules, 3, steps=80)
    hit_points_by_step = open_page(render_replay_page(fight.view())).evaluate(
        READ_HIT_POINTS_SCRIPT
    )
    for step in fight.steps():
        combatants = fight.status(step.step).combatants
        actual = {
            name: hp.partition(" +")[0]
            for name, hp in hit_points_by_step[f"step {step.step}"].items()
        }
        assert actual == {
            combatant.name: f"{combatant.hp}/{combatant.max_hp}" for combatant in combatants
        }


def test_the_map_has_terrain_and_tokens_that_move(open_page):
    stats = {"hp": 24, "str": 10, "dex": 10, "melee_attack": 0, "armour": 0, "reflex": 0}
    roster = {
        "combatant": [
            {"name": "Vera", "side": "crew", "at": [0, 0], **stats},
            {"name": "Brute", "side": "raiders", "at": [6, 2], **stats},
        ],
        "map": {"blocked": [[3, 3], [4, 3]]},
    }
    fight = Campaign().new_fight("yard", "spellchrome", roster, seed="1")
    fight.set("Vera", at=[2, 1])
    page = open_page(render_replay_page(fight.view()), "#step-1", reduced_motion="reduce")
    wall = page.locator("[data-kind=blocked]").bounding_box()
    square_size = wall["height"]
    assert wall["width"] == pytest.approx(2 * square_size, abs=1)

    def get_token_square(name):
        box = page.get_by_role("img", name=name).locator(".disc").bounding_box()
        return [3 + (box[axis] - wall[axis]) // square_size for axis in "xy"]

    assert (get_token_square("Vera"), get_token_square("Brute")) == ([0, 0], [6, 2])
    page.keyboard.press("End")
    assert get_token_square("Vera") == [2, 1]


def test_user_text_is_escaped(open_page):
    page = open_page(render_replay_page(play_markup_fight().view()), "#step-999")
    assert page.title() == f"{MARKUP_NAMES[0]}: a replay"
    assert get_texts(page, "h1") == MARKUP_NAMES[:1]
    for selector in (".name", ".legend li"):
        assert get_texts(page, selector) == MARKUP_NAMES
    assert sorted(get_texts(page, "#order bdi")) == sorted(MARKUP_NAMES)
    assert get_texts(page, ".side h3") == [f"{name} side" for name in MARKUP_NAMES]
    assert get_texts(page, ".tag") == [name.lower() for name in MARKUP_NAMES]
    assert get_texts(page, "#story .note") == [f"Note: {name}" for name in MARKUP_NAMES]
    assert (page.locator("img, [onload]").count(), page.locator("script").count()) == (0, 2)


def test_a_phone_viewport_has_no_horizontal_overflow_and_shows_the_controls(open_page):
    fight = create_tracker_fight(ILSE | {"name": "I" * 100}, OGRE, name="b" * 100)
    fight.damage("Ogre", 7)
    page = open_page(
        render_replay_page(fight.view()), width=320, color_scheme="dark", has_touch=True
    )
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    for _ in range(2):
        expect(page.locator("#forward")).to_be_in_viewport(ratio=1)
        page.locator("#forward").tap()
    expect(page.locator("#caption")).to_contain_text("Ogre takes 7 damage")


def test_a_fight_without_combatants_renders(open_page):
    page = open_page(render_replay_page(Campaign().new_fight("empty", "tracker").view()))
    page.keyboard.press("Space")
    assert get_position(page) == ("Not begun", "step 1")


def test_the_narration_is_visible_without_javascript(open_page, html):
    page = open_page(html, java_script_enabled=False)
    expect(page.get_by_text("Ogre takes 35 damage")).to_be_visible()
    expect(page.locator("#controls")).to_be_hidden()


def test_a_player_sees_health_words_controllers_and_that_a_foe_has_declared(open_page):
    fight = Campaign().new_fight("alley", "spherus", ROSTERS / "spherus-alley.toml")
    fight.set("Kojak", player="ann")
    fight.do("Jimmy", "uppercut", "Kojak")
    html = fight.for_viewer("ann").replay_html()
    page = open_page(html, "#step-3")
    assert get_texts(page, ".hp") == ["44/44", "unhurt"]
    assert get_texts(page, ".intention") == ["", "declared in secret"]
    assert get_texts(page, ".figures")[0].endswith("played by ann")
    assert get_texts(page, "#story [aria-current] p") == ["Jimmy the Hands has declared"]
    assert "uppercut" not in html
