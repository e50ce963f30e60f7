"""Builds a fixture with every command type and the event types that no other fixture has.

    PYTHONPATH=tests python tests/compatibility/build.py NAME

A fixture represents users' files, so an existing one is never rebuilt. New types and fields go in
a new one.
"""

import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import get_args

from msgspec import to_builtins

from combatlog import Campaign, Refused
from combatlog.events.commands import Command, Note
from combatlog.events.vocabulary import COMMON_EVENTS
from combatlog.rulesets.registry import BUILT_IN, load_ruleset
from support.internals import get_history, get_store, read_bodies
from support.random_play import RandomPlayer, load_roster

FIXTURE_DIRECTORY = Path(__file__).parent
FIXTURES = sorted(FIXTURE_DIRECTORY.glob("*.combatlog"))
MIN_CANDIDATES, MAX_CANDIDATES, MAX_STEPS = 20, 400, 150
FIGHT_KEYS = ("rules", "step", "round", "segment", "turn", "over", "winner", "order", "waiting")
FIGHT_KEYS += ("questions",)
COMBATANT_KEYS = ("name", "side", "hp", "max_hp", "temp_hp", "conditions", "at", "figures")
COMBATANT_KEYS += ("player",)


def list_defined_types():
    """Return each command type, each common event type, and each ruleset's event types."""
    game_events = (event for rules in BUILT_IN for event in load_ruleset(rules).event_types)
    return {*_flatten_union(Command), *COMMON_EVENTS, *game_events}


def read_stored_types(paths):
    """Return the command and event types in the campaign files `paths`."""
    stored_types = set()
    for path in paths:
        with Campaign(path) as campaign:
            stored_types |= _collect_types(_read_steps(campaign))
    return stored_types


def summarize_fights(campaign):
    """Return each fight's state and receipt, which every later release must reproduce."""
    summaries = {}
    for report in campaign.audit().fights:
        status = json.loads(json.dumps(to_builtins(campaign.fight(report.name).status())))
        combatants = [{key: row[key] for key in COMBATANT_KEYS} for row in status["combatants"]]
        summaries[report.name] = {key: status[key] for key in FIGHT_KEYS}
        summaries[report.name] |= {"combatants": combatants, "receipt": report.receipt}
    return summaries


def build_fixture(name):
    if (path := FIXTURE_DIRECTORY / f"{name}.combatlog").exists():
        sys.exit(f"{path.name} exists, and a fixture is never rebuilt")
    campaign = Campaign()
    _play_every_command(campaign)
    _play_with_players(campaign)
    _play_deferred_round(campaign)
    _play_obstructed_move(campaign)
    covered_types = read_stored_types(FIXTURES) | _collect_types(_read_steps(campaign))
    for rules in BUILT_IN:
        _add_missing_events(campaign, rules, set(load_ruleset(rules).event_types) - covered_types)
    steps = _read_steps(campaign)
    if missing_types := list_defined_types() - covered_types - _collect_types(steps):
        sys.exit(f"no fight has {sorted(struct.__qualname__ for struct in missing_types)}")
    assert campaign.audit().findings == []
    with Campaign(path) as fixture:
        for fight in get_store(campaign).list_fights():
            get_store(fixture).add_fight(fight.name, get_store(campaign).read_bodies(fight.id))
        summaries = summarize_fights(fixture).items()
    lines = (f"{json.dumps(name)}: {json.dumps(summary)}" for name, summary in summaries)
    path.with_suffix(".json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    print(f"{path.name}: {len(steps):,} steps in {path.stat().st_size:,} bytes")


def _play_every_command(campaign):
    ash = {"name": "Ash", "side": "heroes", "hp": 30, "initiative": "1d20", "dice": "table"}
    ogre = {"name": "Ogre", "side": "monsters", "hp": 20, "initiative": "1d20-1"}
    fight = campaign.new_fight("every command", "tracker", {"combatant": [ash, ogre]}, seed="1")
    fight.answer(20)
    fight.do("Ash", "attack", "Ogre", outcome="hit", damage="4")
    fight.set("Ash", initiative=-5)
    fight.next()
    damage_step = fight.damage("Ash", "2d6", by="Ogre")
    fight.heal("Ash", 2, temp=True)
    fight.effect("Ash", "prone", rounds=3)
    fight.end_effect("Ash", "prone")
    fight.roll("4d6kh3+1d4+2", by="Ogre", purpose="rage")
    fight.note("Ærwyn's 龍 looks on", secret=True)
    rat = {"name": "Rat", "side": "monsters", "hp": 1, "initiative": 1}
    fight.add({"combatant": [rat], "settings": {"figures": ["speed"], "ends_itself": True}})
    fight.hide("Rat")
    fight.remove("Rat")
    fight.set("Ogre", ac=11)
    fight.amend(damage_step.step, fight.instead.damage("Ash", "1d6", by="Ogre"))
    fight.damage("Ogre", 16)
    fight.heal("Ogre", 5)
    fight.undo(2)
    fight.redo(2)
    fight.end()
    fight.fork("every command, what if", at=7).roll("1d20", by="Ash")


def _play_with_players(campaign):
    """Store authors, request ids, concurrent questions, changes of player and `exact`."""
    combatants = [
        {"name": "Ilse", "side": "party", "player": "ann"},
        {"name": "Vex", "side": "party", "player": "bo"},
        {"name": "Ogre", "side": "foes", "vague": False},
        {"name": "Imp", "side": "foes", "hidden": True},
    ]
    roster = {"combatant": [entry | {"hp": 20, "initiative": "1d20"} for entry in combatants]}
    fight = campaign.new_fight("players", "tracker", roster, dice="table", seed="1")
    fight.for_viewer("bo").answer(17)
    fight.fork("players, open questions")
    fight.for_viewer("ann").answer(4)
    fight.answer(9, 2)
    attack = fight.for_viewer("bo").do("Vex", "stab", "Ogre", damage="5")
    fight.execute(Note("Vex holds the door"), "bo", request_id="request-1")
    fight.execute(Note("the door creaks"), request_id="request-2")
    fight.set("Ilse", player="cy")
    fight.set("Vex", player="")
    fight.amend(attack.step - 1, fight.instead.answer(9, 3))
    campaign.new_fight("players, carried", "tracker", carry="players:party", seed="1")
    fight.reveal("Imp", vague=False)


def _play_deferred_round(campaign):
    """Store a round that waited for `next`, and a second one that still waits."""
    roster = load_roster("spherus", 0)
    roster["combatant"][0]["player"] = "ann"
    fight = campaign.new_fight("deferred round", "spherus", roster, seed="1")

    def declare_round():
        for who in fight.status().awaited:
            fight.execute(fight.ruleset.tactic(fight.state, who), fight.state[who].player)

    declare_round()
    fight.next()
    while question := fight.status().waiting:
        fight.answer(question.options[0])
    declare_round()


def _play_obstructed_move(campaign):
    fight = campaign.new_fight("obstructed move", "sns", load_roster("sns", 0), seed="1")
    mover, *_, foe = fight.state.combatants.values()
    square = [mover.at[0] + 1, mover.at[1]]
    fight.hide(foe.name)
    fight.set(foe.name, at=square)
    fight.do(mover.name, "move", to=square)


def _add_missing_events(campaign, rules, missing_types):
    """Add short random fights of `rules` that have the event types `missing_types`."""
    candidates, unseen_types = [], set(missing_types)
    while missing_types and len(candidates) < (MAX_CANDIDATES if unseen_types else MIN_CANDIDATES):
        candidates.append(_play_candidate(rules, seed=len(candidates)))
        unseen_types -= _collect_types(get_history(candidates[-1]).steps)
    while prefixes := [p for fight in candidates for p in _score_prefixes(fight, missing_types)]:
        _, fight, step_count = max(prefixes, key=lambda prefix: prefix[0])
        candidates.remove(fight)
        get_store(campaign).add_fight(fight.name, read_bodies(fight)[:step_count])
        missing_types -= _collect_types(get_history(fight).steps[:step_count])


def _play_candidate(rules, seed):
    player = RandomPlayer(rules, seed)
    with suppress(Refused):
        while player.fight.step < MAX_STEPS and not player.fight.state.over:
            player.play_step()
    return player.fight


def _score_prefixes(fight, missing_types):
    """Yield (missing types per byte, fight, step count) at each step that adds such a type."""
    seen_types, byte_count = set(), 0
    for step, body in zip(get_history(fight).steps, read_bodies(fight), strict=True):
        byte_count += len(body)
        if new_types := (_collect_types([step]) & missing_types) - seen_types:
            seen_types |= new_types
            yield len(seen_types) / byte_count, fight, step.step


def _read_steps(campaign):
    fights = map(campaign.fight, campaign.list_fight_names())
    return [step for fight in fights for step in get_history(fight).steps]


def _collect_types(steps):
    versions = [version for step in steps for version in (step, *step.rewritten)]
    return {type(struct) for step in versions for struct in (step.command, *step.events)}


def _flatten_union(alias):
    alias = getattr(alias, "__value__", alias)
    return [member for argument in get_args(alias) for member in _flatten_union(argument)] or [
        alias
    ]


if __name__ == "__main__":
    build_fixture(*sys.argv[1:])
