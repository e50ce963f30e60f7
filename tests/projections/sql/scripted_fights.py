"""Fights written event by event, with no ruleset."""

import copy
from datetime import UTC, datetime

from combatlog.events import commands
from combatlog.events import vocabulary as events
from combatlog.events.steps import Step, encode_step
from combatlog.projections.sql.catalog import list_views
from combatlog.projections.sql.loader import QueryContext
from combatlog.projections.sql.query_runner import run_query
from combatlog.projections.sql.report_runner import Filters, run_reports

SEED = "the-secret-seed"
NOON = datetime(2025, 6, 1, 12, tzinfo=UTC)


def create_joined(who, side, hp=30, **fields):
    return events.Joined(who, side, hp, hp, {}, "engine", **fields)


def create_damage(source, target, dealt, hp=1, **fields):
    rolled = dealt + fields.get("absorbed", 0)
    return events.Damaged(target, "strike", rolled, dealt, hp, source, **fields)


class ScriptedFight:
    """Starts in round 1. The default combatants are Ann and Bob."""

    def __init__(self, store, name="alley", *combatants, time=NOON, rules="any"):
        self.store, self.time, self.name = store, time, name
        self.start_command = commands.Start(name, rules, "engine", SEED)
        self.start_events = (
            events.FightStarted(rules, 1, "engine", SEED, "none", {}),
            *(combatants or (create_joined("Ann", "law"), create_joined("Bob", "chaos"))),
            events.RoundStarted(1),
        )
        first_step = Step(1, time, self.start_command, self.start_events)
        self.id = store.add_fight(name, [encode_step(first_step)]).id

    def add_step(self, *step_events, command=None, rewritten=()):
        head = self.store.get_head(self.id).step
        step = Step(head + 1, self.time, command or commands.Next(), step_events, rewritten)
        self.store.append_steps(self.id, head, [encode_step(step)])
        return self

    def undo_steps(self, count=1):
        return self.add_step(command=commands.Undo(count))

    def amend_step(self, number, *new_events):
        """Each item of `new_events` has the events of one step, from step `number` on."""
        amended_in = self.store.get_head(self.id).step + 1
        steps = tuple(
            Step(
                step_number,
                self.time,
                self.start_command if step_number == 1 else commands.Next(),
                step_events,
                amended_in=amended_in,
            )
            for step_number, step_events in enumerate(new_events, number)
        )
        return self.add_step(command=commands.Amend(number, steps[0].command), rewritten=steps)

    def create_fork(self, name, *, what_if=True):
        fork = copy.copy(self)
        fork.name, fork.id = name, self.store.add_fight(name, self.store.read_bodies(self.id)).id
        return fork.add_step(command=commands.Fork(name, self.name, what_if=what_if))


def query_rows(store, statement, *parameters):
    return run_query(QueryContext(store), statement, parameters).rows


def fetch_report(store, name, **filters):
    return run_reports(QueryContext(store), [name], Filters(**filters))[name]


def run_report(store, name, **filters):
    return fetch_report(store, name, **filters).to_dicts()


def select_columns(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


def dump_views(connection):
    """Return the sorted rows of every view, by view name."""
    return {
        view.name: connection.execute(f"FROM everything.{view.name} ORDER BY ALL").fetchall()
        for view in list_views()
    }
