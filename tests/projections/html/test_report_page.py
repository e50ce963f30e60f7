"""The campaign report, in a real browser, and the command that saves it."""

import re

import pytest

from combatlog import Campaign
from combatlog.projections.html import report_page
from combatlog.projections.text.tables import QueryResult
from projections.html.page_fights import (
    ILSE,
    MARKUP_NAMES,
    OGRE,
    create_tracker_fight,
    play_bridge_fight,
    play_markup_fight,
)


def play_two_fights(campaign):
    play_bridge_fight(campaign)
    pit = create_tracker_fight(
        ILSE | {"name": "ilse"}, OGRE | {"name": "Rat"}, campaign=campaign, name="pit"
    )
    pit.damage("Rat", 20, by="Ilse")
    pit.damage("Rat", 11, by="Ilse")
    pit.undo()
    return campaign


@pytest.fixture(scope="module")
def html():
    return play_two_fights(Campaign()).report_html()


@pytest.fixture
def campaign_cli(run_cli):
    with Campaign(run_cli.campaign) as campaign:
        play_two_fights(campaign)
    return run_cli


def find_panel(page, title):
    return page.locator(".panel", has=page.get_by_role("heading", name=title, exact=True))


def read_table_rows(locator):
    return [row.locator("th, td").all_text_contents() for row in locator.locator("tbody tr").all()]


def test_totals_leaderboards_and_records_count_only_live_steps(open_page, html):
    page = open_page(html)
    assert page.locator(".totals dd").all_text_contents() == ["2", "4", "3", "80", "1", "3"]
    for title, scores in [
        ("Damage dealt", ["ilse", "65", "Ogre", "15"]),
        ("Damage per round", ["ilse", "16.25", "Ogre", "5.00"]),
        ("Accuracy", ["Ogre", "100%", "ilse", "66.7%"]),
    ]:
        assert find_panel(page, title).locator("bdi, b").all_text_contents() == scores
    record = page.locator(".records .panel").first.inner_text()
    assert record.split("\n") == ["Biggest hit", "35 Ilse", "bridge, round 3"]


def test_the_accuracy_leaderboard_requires_a_minimum_attack_count(open_page):
    campaign = Campaign()
    fight = create_tracker_fight(ILSE, OGRE, campaign=campaign)
    for outcome in ("hit", "hit", "hit", "hit", "miss"):
        fight.do("Ilse", "attack", "Ogre", outcome=outcome)
    fight.next()
    fight.do("Ogre", "attack", "Ilse", outcome="hit")
    board = find_panel(open_page(campaign.report_html()), "Accuracy")
    assert board.locator("bdi, b").all_text_contents() == ["Ilse", "80%"]


def test_each_chart_is_drawn_to_scale_and_has_a_data_table(open_page, html):
    page = open_page(html)
    assert read_table_rows(find_panel(page, "Bloodshed")) == [["bridge", "60"], ["pit", "20"]]
    bars = [
        bar.bounding_box() for bar in find_panel(page, "Bloodshed").locator(".series rect").all()
    ]
    assert bars[0]["height"] / bars[1]["height"] == pytest.approx(3, abs=0.05)
    assert read_table_rows(find_panel(page, "Everyone")) == [
        ["1", "9.00"],
        ["2", "4.50"],
        ["3", "17.50"],
    ]
    assert read_table_rows(find_panel(page, "Form")) == [
        ["bridge", "15.00", "5.00"],
        ["pit", "20.00", "\u2013"],
    ]
    assert [count for _, count in read_table_rows(find_panel(page, "d6, table dice"))] == list(
        "100002"
    )


def test_user_text_is_escaped(open_page):
    campaign = Campaign()
    for name in MARKUP_NAMES[:3]:
        play_markup_fight(campaign, name)
    page = open_page(campaign.report_html())
    for table, names in [("Careers", MARKUP_NAMES), ("Fights", MARKUP_NAMES[:3])]:
        actual = page.get_by_role("group", name=table).locator("bdi").all_text_contents()
        assert sorted(actual) == sorted(names)
    assert find_panel(page, "Form").locator(".legend li").first.text_content() == MARKUP_NAMES[0]
    tooltips = find_panel(page, "Length").locator("title").all_text_contents()
    assert tooltips == [f"{name}, rounds: 1" for name in MARKUP_NAMES[:3]]
    assert page.locator("img, [onload], script").count() == 0


def test_a_phone_viewport_has_no_horizontal_overflow(open_page, html):
    page = open_page(html, width=320, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_the_policy_allows_only_the_pages_own_styles(html):
    policy = re.search('"Content-Security-Policy" content="(.*?)"', html)[1]
    assert policy.startswith("default-src 'none'; style-src 'sha256-")
    assert "script-src 'none'" in policy
    assert "unsafe" not in policy
    assert "http" not in html.replace("http-equiv", "")


def test_a_fight_without_events_renders(open_page):
    campaign = Campaign()
    campaign.new_fight("empty", "tracker")
    page = open_page(campaign.report_html())
    assert page.locator(".totals dd").all_text_contents() == ["1", "0", "0", "0", "0", "0"]


@pytest.mark.parametrize(
    ("line", "expected", "omitted"),
    [
        ("report --fight pit", "Rat", "Ogre"),
        ("-f bridge report", "Ogre", "Rat"),
        ("report --side foes", "Ogre", "Ilse"),
        ("report --combatant rat", "pit", "bridge"),
        ("report --until 2000-01-01", "no fights to report on", "Ogre"),
    ],
)
def test_the_command_takes_the_filters_of_stats(campaign_cli, line, expected, omitted):
    file = campaign_cli.directory / "report.html"
    assert "report.html" in campaign_cli(f"{line} --html", file)
    body = file.read_text(encoding="utf-8").partition("<main>")[2]
    assert expected in body
    assert omitted not in body


def test_the_player_report_contains_no_secret(campaign_cli):
    lurker = {"name": "Lurker", "side": "shadows", "hp": 9, "initiative": 9, "hidden": True}
    with Campaign(campaign_cli.campaign) as campaign:
        for name in ("Lurker waits", "shadows waits"):
            fight = create_tracker_fight(ILSE, OGRE, lurker, campaign=campaign, name=name)
            fight.damage("Ilse", 4, by="Lurker")
            fight.roll("1d12", by="Lurker", faces=[7])
    file, pages = campaign_cli.directory / "report.html", []
    for line in ("report", "report --player"):
        campaign_cli(f"{line} --html", file)
        pages.append(file.read_text(encoding="utf-8"))
    for secret in ("Lurker", "shadows", "d12"):
        assert [secret in page for page in pages] == [True, False]
    assert "someone waits (2)" in pages[1]
    assert "<dt>Damage taken</dt><dd>88</dd>" in pages[1]


def test_a_page_replaces_an_older_page_but_never_a_campaign(campaign_cli):
    page, other = campaign_cli.directory / "old.html", campaign_cli.directory / "other.html"
    page.write_text("old")
    other.write_bytes(before := campaign_cli.campaign.read_bytes())
    campaign_cli("report --html", page)
    assert page.read_bytes().startswith(b"<!doctype html>")
    for campaign in (campaign_cli.campaign, other):
        assert campaign_cli.get_error_code("report --html", campaign) == "protected_path"
    assert other.read_bytes() == before


def test_an_unwritable_path_is_refused(campaign_cli):
    path = campaign_cli.directory / "missing" / "report.html"
    assert campaign_cli.get_error_code("report --html", path) == "cannot_write"
    assert campaign_cli.get_error_code("report --html", campaign_cli.directory) == "not_a_file"


@pytest.mark.parametrize(("row_count", "expected_total"), [(1, "\u2265 60"), (99, "\u2013")])
def test_withheld_amounts_are_not_shown_as_numbers(
    open_page, monkeypatch, row_count, expected_total
):
    """The amounts in the first `row_count` rows of each report are None. The pit comes first."""
    amount_columns = {"damage", "dealt", "taken", "healed", "hp", "damage_per_round", "value"}
    run_reports = report_page.run_reports

    def withhold_amounts(result):
        rows = [
            tuple(None if key in amount_columns else value for key, value in row.items())
            for row in result.to_dicts()[:row_count]
        ]
        return QueryResult(result.columns, rows + result.rows[row_count:])

    def run_redacted_reports(*arguments, **options):
        results = run_reports(*arguments, **options)
        return {name: withhold_amounts(result) for name, result in results.items()}

    monkeypatch.setattr(report_page, "run_reports", run_redacted_reports)
    page = open_page(play_two_fights(Campaign()).report_html())
    assert page.locator(".totals dd").all_text_contents()[3] == expected_total
    chart = find_panel(page, "Bloodshed")
    assert read_table_rows(chart)[1] == ["pit", "\u2013"]
    assert chart.locator(".series rect").count() == (1 if row_count == 1 else 0)
    assert "None" not in page.locator("main").text_content()
