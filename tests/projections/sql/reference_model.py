"""An oracle for the reports: plain Python over the stored JSON, with a timeline of its own."""

import json
import re
from collections import defaultdict
from datetime import datetime
from types import SimpleNamespace

from combatlog.common.name_matching import normalize_name

ACTIVITY_EVENTS = ("acted", "attacked", "damaged", "healed", "moved")


class Record(dict):
    """A JSON object whose missing fields read as None."""

    __getattr__ = dict.get


def compute_live_steps(steps):
    past, future = [[]], []
    for step in steps:
        command = step.command
        if command.type == "undo":
            future += [past.pop() for _ in range(command.steps or 1)]
        elif command.type == "redo":
            past += [future.pop() for _ in range(command.steps or 1)]
        elif command.type == "amend":
            prefix = [earlier for earlier in past[-1] if earlier.step < command.step]
            past, future = [*past, prefix + (step.rewritten or [])], []
        elif command.type != "fork":
            past, future = [*past, past[-1] + [step]], []
        elif command.at is not None:
            prefix = [earlier for earlier in past[-1] if earlier.step <= command.at]
            past, future = [prefix[:length] for length in range(len(prefix) + 1)], []
    return past[-1]


def read_fights(store):
    """Yield the fights that are not what-ifs, oldest first."""
    for stored in store.list_fights():
        steps = [json.loads(body, object_hook=Record) for body in store.read_bodies(stored.id)]
        forks = [step.command for step in steps if step.command.type == "fork"]
        if not forks or forks[-1].what_if is False:
            yield Fight(stored.name, compute_live_steps(steps))


class Fight:
    def __init__(self, name, steps):
        self.name = name
        self.date = datetime.fromisoformat(steps[0].time).astimezone().date()
        self.events, round_number = [], 0
        for step in steps:
            for event in step.events or ():
                round_number = event["round"] if event.type == "round_started" else round_number
                if step.command.type == "set" and event.type in ("damaged", "healed"):
                    event = Record(type="assigned", who=event.target, hp=event.hp)
                self.events.append(Record(event, round=round_number, step=step.step, fight=name))
        self.rules = self.events[0].rules
        is_last_round_played = self.find_events(*ACTIVITY_EVENTS, round=round_number)
        self.rounds = round_number if is_last_round_played else max(round_number - 1, 0)
        ending = [Record(), *self.find_events("fight_ended", "fight_resumed")][-1]
        self.ended, self.winner = ending.type == "fight_ended", ending.winner
        names = dict.fromkeys(event.who for event in self.find_events("joined"))
        self.members = [Member(self, who) for who in names]

    def find_events(self, *types, **fields):
        return [
            event
            for event in self.events
            if event.type in types and all(event.get(key) == value for key, value in fields.items())
        ]


class Member:
    """One combatant in one fight."""

    def __init__(self, fight, who):
        self.fight, self.who, self.key = fight, who, normalize_name(who)
        self.actions = fight.find_events("acted", who=who)
        self.attacks = fight.find_events("attacked", source=who)
        self.dealt = [e for e in fight.find_events("damaged", source=who) if e.target != who]
        self.taken = fight.find_events("damaged", target=who)
        self.granted = fight.find_events("healed", source=who, temporary=True)
        self.healed = fight.find_events("healed", source=who, temporary=None)
        self.received = fight.find_events("healed", target=who, temporary=None)
        self.kills = [e for e in fight.find_events("defeated", by=who) if e.who != who]
        self.defeats = fight.find_events("defeated", who=who)
        self.deaths = fight.find_events("condition_gained", who=who, condition="dead")
        self.condition_periods, self.recaps = [], []
        self._start_rounds, self._recent_changes = {}, []
        self._fold_events()

    def _fold_events(self):
        self.status, active_rounds = "absent", set()
        for event in self.fight.events:
            if event.type in ("damaged", "healed") and event.target == self.who:
                self.hp = event.hp
                self._recent_changes += [] if event.temporary else [event]
            elif event.who == self.who:
                self._apply_event(event)
            if self.status == "standing" and 1 <= event.round <= self.fight.rounds:
                active_rounds.add(event.round)
        self._end_conditions(list(self._start_rounds), self.fight.events[-1].round)
        numbers = sorted(active_rounds | {event.round for event in self.dealt})
        self.rounds = {n: sum(e.dealt for e in self.dealt if e.round == n) for n in numbers}

    def _apply_event(self, event):
        match event.type:
            case "joined":
                self.side, self.hp, self.max_hp = event.side, event.hp, event.max_hp
                self.status = "down" if event.defeated else "standing"
                self._start_rounds.update(dict.fromkeys(event.conditions or (), event.round))
            case "left":
                self.status = "removed"
                self._end_conditions(list(self._start_rounds), event.round)
            case "defeated":
                self.status = "down"
                self.recaps.append(SimpleNamespace(defeat=event, changes=self._recent_changes[-5:]))
                self._recent_changes.clear()
            case "assigned":
                self.hp = event.hp
            case "recovered":
                self.status = "standing"
            case "stat_changed" if event.max_hp is not None:
                self.max_hp = event.max_hp
            case "condition_gained":
                self._start_rounds.setdefault(event.condition, event.round)
            case "condition_lost" if event.condition in self._start_rounds:
                self._end_conditions([event.condition], event.round)

    def _end_conditions(self, conditions, end_round):
        for condition in conditions:
            start_round = max(self._start_rounds.pop(condition), 1)
            self.condition_periods.append((condition, max(end_round - start_round, 1)))


class Character:
    """The members of one name. A list attribute is the concatenation of theirs."""

    def __init__(self, members):
        self.members, self.name = members, members[-1].who
        self.fights = len({member.fight.name for member in members})
        self.rounds = [dealt for member in members for dealt in member.rounds.values()]

    def __getattr__(self, name):
        return [item for member in self.members for item in getattr(member, name)]


class Selection:
    """The fights and combatants that pass the filters, which are exact names."""

    def __init__(self, store, fights=(), rules=(), combatants=(), sides=()):
        self.sides, self.combatants = sides, combatants
        self.fights = [
            fight
            for fight in read_fights(store)
            if fight.name in (fights or [fight.name]) and fight.rules in (rules or [fight.rules])
        ]
        self.members = [
            member
            for fight in self.fights
            for member in fight.members
            if member.who in (combatants or [member.who])
            and member.side in (sides or [member.side])
        ]
        self.member_fights = list(dict.fromkeys(member.fight for member in self.members))
        members_by_key = group_by(self.members, lambda member: member.key)
        self.characters = {key: Character(members) for key, members in members_by_key.items()}

    def iterate_rolls(self):
        """Yield the roller's name and the event of each selected roll."""
        for fight in self.fights:
            members = {member.who: member for member in fight.members}
            for roll in fight.find_events("rolled"):
                if member := members.get(roll.who):
                    if member in self.members:
                        yield self.characters[member.key].name, roll
                elif not self.combatants and roll.who in (self.sides or [roll.who]):
                    yield roll.who, roll

    def iterate_dice(self):
        """A die that is known only from a typed total has its share of that, and no face."""
        for who, roll in self.iterate_rolls():
            mode = "table" if roll.entered else "engine"
            notation = roll.dice.replace("%", "100")
            for index, face in enumerate(roll.faces or ()):
                sides = roll.sides[index] if roll.sides else int(re.search(r"d(\d+)", notation)[1])
                kept = index not in (roll.dropped or ())
                yield Record(who=who, mode=mode, sides=sides, face=face, value=face, kept=kept)
            if not roll.faces and (match := re.fullmatch(r"(\d+)d(\d+)", notation)):
                count, sides = map(int, match.groups())
                mean = (roll.total - sum((roll.modifiers or {}).values())) / count
                yield from [Record(who=who, mode=mode, sides=sides, value=mean)] * count


def group_by(items, key):
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups
