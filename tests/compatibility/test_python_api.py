"""The Python names that the manual of 0.1.0 documents keep their import paths and parameters."""

import inspect
from pkgutil import resolve_name
from typing import Unpack, get_args, get_origin

import pytest

from combatlog import Campaign, Refused

FILTERS = "fights= combatants= sides= rules= since= until= what_ifs= player="
SIMULATION = "seed= tactic= rounds= workers= save= progress="

# Positional parameters in order, then keywords. A trailing `?` or `=` marks an optional one.
SIGNATURES = {
    "combatlog": {
        "roll": "dice",
        "Campaign": "path?",
        "Do": "actors action target? params?",
    },
    "combatlog:Campaign": {
        "audit": "fight? receipt= player=",
        "close": "",
        "connect": "player=",
        "export": "file fight? salvage= player=",
        "fight": "name?",
        "fights": "player=",
        "import_fights": "file fight? name= keep_both=",
        "new_fight": "name rules roster? dice= seed= carry=",
        "query": "sql parameters? player=",
        "report_html": FILTERS,
        "simulate": f"rules roster runs? {SIMULATION}",
        "stats": f"report {FILTERS}",
        "write_parquet": "folder everything= player=",
    },
    "combatlog:Fight": {
        "add": "roster? **stats",
        "amend": "step correction answers= drop_illegal= dry_run=",
        "answer": "*values",
        "damage": "target amount by=",
        "do": "actor action target? **params",
        "effect": "target name rounds=",
        "end": "",
        "end_effect": "target name",
        "expecting": "step?",
        "fork": "name at?",
        "heal": "target amount temp= by=",
        "hide": "target",
        "next": "whole_round=",
        "note": "text secret=",
        "odds": "actor action target? choose= **params",
        "redo": "steps?",
        "remove": "target",
        "replay": "first? last? player=",
        "replay_html": "first? last? player=",
        "replay_markdown": "first? last? player=",
        "reveal": "target vague=",
        "roll": "dice by purpose= faces=",
        "set": "target **stats",
        "simulate": f"runs? {SIMULATION}",
        "status": "at? player=",
        "steps": "player=",
        "tell": "played player=",
        "transcript": "player=",
        "undo": "steps?",
        "view": "player=",
        "why": "who player=",
    },
    "combatlog.events.dice": {
        "describe_faces": "faces dropped",
        "keyed_faces": "seed who purpose draw",
        "parse": "text",
    },
    "combatlog.events.dice.distribution": {"distribution": "dice"},
    "combatlog.events.vocabulary": {"Attacked": "source target action outcome defence?"},
    "combatlog.rulesets.actions": {
        "about": "description",
        "check_opponent": "state intention target",
        "Action": "parameters perform check?",
        "Intention.refusal": "reason",
    },
    "combatlog.rulesets.contract:Ruleset": {
        "describe": "state who",
        "fall": "table who by",
        "tactic": "state who",
    },
    "combatlog.rulesets.outcomes": {
        "change_stat": "table who stat value cause",
        "deal_damage": "table source target action rolled",
    },
    "combatlog.rulesets.parts.turn_order:TurnOrder": {"roll_initiative": "table who"},
    "combatlog.rulesets.state:State": {"changing": "name **changes"},
    "combatlog.rulesets.table": {
        "stage": "rule",
        "Table.confirm": "who purpose",
        "Table.emit": "event",
        "Table.roll": "who purpose dice modifiers?",
    },
}

ATTRIBUTES = {
    "combatlog": "CombatantStatus Status Step",
    "combatlog:Fight": "instead",
    "combatlog:Step": "step time command events",
    "combatlog:Status": "fight rules step round segment turn over winner order awaited waiting",
    "combatlog.events.vocabulary": "Acted.who TurnStarted.who GameEvent.tell",
    "combatlog.rulesets.actions": "Intention.actor Positive Who",
    "combatlog.rulesets.contract:Ruleset": "combatant_type own_reducers version",
    "combatlog.rulesets.parts.battlefield": "OnBattlefield",
    "combatlog.rulesets.parts.declared_rounds": "DeclaredRounds",
    "combatlog.rulesets.state": "Combatant.sheet Combatant.side Record",
}

ERROR_BASES = {
    "CombatlogError": "builtins:Exception",
    "FightMovedOn": "combatlog:CombatlogError",
    "NeedsAnswer": "combatlog:Refused",
    "Refused": "combatlog:CombatlogError",
    "StepNowIllegal": "combatlog:Refused",
    "StorageError": "combatlog:CombatlogError",
}


def join_path(owner, name):
    return f"{owner}.{name}" if ":" in owner else f"{owner}:{name}"


def describe_parameters(function):
    """Return the parameters in the notation of `SIGNATURES`, with `Unpack[...]` expanded."""
    descriptions = []
    for name, parameter in inspect.signature(function).parameters.items():
        if get_origin(parameter.annotation) is Unpack:
            descriptions += [f"{key}=" for key in get_args(parameter.annotation)[0].__annotations__]
        elif parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            descriptions.append(str(parameter).partition(":")[0])
        elif parameter.default is not parameter.empty:
            descriptions.append(name + ("=" if parameter.kind is parameter.KEYWORD_ONLY else "?"))
        elif name != "self":
            descriptions.append(name)
    return descriptions


@pytest.mark.parametrize("owner", SIGNATURES)
def test_released_calls_still_match_the_signatures(owner):
    for name, signature in SIGNATURES[owner].items():
        released = signature.split()
        actual = describe_parameters(resolve_name(join_path(owner, name)))
        positional = [item for item in released if not item.endswith("=") and "**" not in item]
        assert actual[: len(positional)] == positional, name
        assert set(released) <= set(actual), name
        assert [item for item in actual if item not in released and item.isidentifier()] == [], name


@pytest.mark.parametrize("owner", ATTRIBUTES)
def test_released_attributes_resolve(owner):
    for name in ATTRIBUTES[owner].split():
        assert resolve_name(join_path(owner, name)) is not None


@pytest.mark.parametrize(("name", "base"), ERROR_BASES.items())
def test_released_errors_keep_their_base_classes(name, base):
    assert issubclass(resolve_name(f"combatlog:{name}"), resolve_name(base))


def test_a_players_view_still_redacts_an_error():
    lurker = {"name": "Lurker", "side": "foes", "hp": 5, "initiative": 1, "hidden": True}
    ash = {"name": "Ash", "side": "party", "hp": 5, "initiative": 2}
    fight = Campaign().new_fight("cave", "tracker", {"combatant": [ash, lurker]})
    with pytest.raises(Refused) as caught:
        fight.set("Lurker", hp=6)
    assert "Lurker" in str(caught.value)
    assert "Lurker" not in str(fight.view(player=True).refusal(caught.value))
