"""Rewording a message changes neither the audit's verdict nor an open action."""

import pytest
from msgspec import defstruct
from msgspec.structs import replace

from combatlog.engine.inputs.providers import RulesChangedError
from combatlog.rulesets.registry import load_ruleset
from combatlog.rulesets.table import Table
from support.internals import get_history
from support.random_play import RandomPlayer, play_random_fight
from support.tampering import audit_file, find_event, forge_step, list_finding_locations

PROSE_FIELD_BY_TYPE = {"Remarked": "text", "Checked": "verdict"}


def get_prose_field(event):
    return PROSE_FIELD_BY_TYPE.get(type(event).__name__, "cause" * hasattr(event, "cause"))


def has_prose(step):
    return any(map(get_prose_field, step.events))


@pytest.fixture
def reword_messages(monkeypatch):
    """Return a function that makes every ruleset emit different prose."""
    emit = Table.emit

    def emit_reworded(table, event):
        field_name = get_prose_field(event)
        emit(table, replace(event, **{field_name: "reworded"}) if field_name else event)

    return lambda: monkeypatch.setattr(Table, "emit", emit_reworded)


def test_rewording_is_one_disclosure_and_no_finding(rules, campaign, reword_messages):
    fight = play_random_fight(
        rules, 1, campaign=campaign, dice="engine", steps=40, with_rulings=False
    )
    while fight.status().waiting:
        fight.undo()
    fight.effect(next(iter(fight.state.combatants)), "blessed")
    step_numbers = [step.step for step in get_history(fight).steps if has_prose(step)]
    assert "wording" not in {item.kind for item in campaign.audit().fights[0].disclosures}
    reword_messages()
    report = campaign.audit()
    assert report.findings == []
    [disclosure] = [item for item in report.fights[0].disclosures if item.kind == "wording"]
    assert disclosure.step == step_numbers[0]
    assert f"for {len(step_numbers)} step" in disclosure.text


def test_rewording_inside_an_amendment_is_no_finding(campaign, cave, reword_messages):
    cave.amend(3, cave.instead.effect("Ash", "prone"))
    reword_messages()
    report = campaign.audit()
    assert report.findings == []
    assert [item.step for item in report.fights[0].disclosures if item.kind == "wording"] == [6]


@pytest.mark.parametrize("ruleset_name", ["spherus", "scarik"])
def test_an_open_action_resumes_after_rewording(ruleset_name, campaign, reword_messages):
    player = RandomPlayer(ruleset_name, 0, campaign=campaign, dice="table", with_rulings=False)
    fight = player.fight
    for _ in range(200):
        if has_prose(player.play_step()) and next(iter(fight.view(refresh=False).questions), None):
            break
    question = next(iter(fight.view(refresh=False).questions), None)
    reword_messages()
    step = fight.answer(player.choose_answer(question))
    assert (step.events[0].who, step.events[0].purpose) == (question.who, question.purpose)
    assert campaign.audit().findings == []


def test_other_fields_of_an_event_with_prose_are_compared(run_cli, cave):
    cave.effect("Ash", "prone")
    forge_step(
        run_cli.campaign, 6, lambda step: find_event(step, "condition_gained").update(who="Ogre")
    )
    assert list_finding_locations(audit_file(run_cli.campaign)) == [("cave", 6, "rules")]


@pytest.mark.parametrize("default_changes", [False, True])
def test_an_open_first_step_resumes_under_a_version_with_new_fields(
    campaign, start_tracker_fight, monkeypatch, default_changes
):
    ruleset = start_tracker_fight("cave", dice="table").ruleset
    new_settings = [("gravity", int, 1), *[("ends_itself", bool, True)] * default_changes]
    for attribute, new_fields in (
        ("settings_type", new_settings),
        ("sheet_type", [("wings", int, 0)]),
    ):
        base_type = getattr(ruleset, attribute)
        extended_type = defstruct("Extended", new_fields, bases=(base_type,), kw_only=True)
        monkeypatch.setattr(type(ruleset), attribute, extended_type)
    monkeypatch.setattr(type(ruleset), "version", ruleset.version + 1)
    # A new instance, because the installed one has cached its decoders and reducers.
    monkeypatch.setattr("combatlog.rulesets.tracker.RULESET", type(ruleset)())
    load_ruleset.cache_clear()
    try:
        fight = campaign.fight()
        fight.answer(20, 1)
        assert fight.status().turn == "Ash"
        report = campaign.audit()
        assert (report.ok, report.fights[0].unreproduced_steps) == (True, int(default_changes))
    finally:
        load_ruleset.cache_clear()


def test_an_answer_is_not_applied_to_a_changed_question(start_tracker_fight, monkeypatch):
    fight = start_tracker_fight("cave", dice="table")
    roll = Table.roll
    monkeypatch.setattr(
        Table, "roll", lambda table, who, _, *args, **kw: roll(table, who, "morale", *args, **kw)
    )
    with pytest.raises(RulesChangedError):
        fight.answer(12)
