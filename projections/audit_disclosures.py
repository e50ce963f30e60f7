"""Lists what is no fault in a fight, but affects how far its event log can be trusted."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Literal

from msgspec import Struct

from ..common.name_matching import format_count, format_list
from ..engine.audit.findings import format_range
from ..engine.audit.replay_verifier import ReplayNotes
from ..engine.history import FightHistory
from ..events.commands import Amend, Fork, Redo, Ruling, Undo
from ..events.steps import Step
from ..events.timeline import Timeline
from ..events.vocabulary import Rolled
from ..rulesets.contract import Ruleset
from .fight_view import FightView
from .input_syntax import format_command, format_roster_diff
from .narration.entries import create_entries

MAX_LISTED_STEPS = 10


class Disclosure(Struct, frozen=True):
    kind: Literal["ruling", "amendment", "table dice", "undone roll", "fork", "version", "wording"]
    step: int
    text: str


def list_disclosures(
    view: FightView, notes: ReplayNotes, public_amendments: Mapping[int, Sequence[int]] | None
) -> list[Disclosure]:
    """For a redacted `view`, `notes` must cover only public steps."""
    disclosures = [
        *_disclose_versions(view.ruleset, notes),
        *_disclose_rewording(notes.reworded),
        *_disclose_rulings(view),
        *_disclose_table_dice(view.steps),
    ]
    if public_amendments is None:
        log = list(view.iterate_log())
        disclosures += _disclose_forks_and_amendments(log)
        disclosures += _disclose_undone_rolls([step for step, _ in log])
    else:
        for number, changed_steps in public_amendments.items():
            text = f"step {changed_steps[0]} was changed"
            disclosures.append(Disclosure("amendment", number, text))
    return sorted(disclosures, key=lambda disclosure: disclosure.step)


def find_public_amendments(history: FightHistory, view: FightView) -> dict[int, list[int]]:
    """Map each amendment in effect to the steps of `view` that it changed, if there are any."""
    timeline = history.timeline
    numbers = {s.step for s in timeline.undo_stack if isinstance(s.command, Amend)}
    numbers.update(step.amended_in for step in timeline.live if step.amended_in)
    amendments: dict[int, list[int]] = {}
    for number in sorted(numbers):
        before, after = (
            {step.step: step.events for step in snapshot.steps}
            for snapshot in view.create_amendment_views(history.steps[number - 1])
        )
        if changed_steps := [n for n in sorted(before | after) if before.get(n) != after.get(n)]:
            amendments[number] = changed_steps
    return amendments


def _disclose_versions(ruleset: Ruleset, notes: ReplayNotes) -> Iterator[Disclosure]:
    unreproduced = set(notes.unreproduced)
    for version, steps in notes.by_older_version.items():
        count = format_count(len(unreproduced.intersection(steps)), "step")
        text = (
            f"{format_range('step', steps[0], steps[-1])} used version {version} of {ruleset.name},"
            f" and version {ruleset.version} is installed; {count} could not be reproduced"
        )
        yield Disclosure("version", steps[0], text)
    for step in notes.unreproduced:
        text = "the installed rules give another outcome, so only its dice could be verified"
        yield Disclosure("version", step, text)


def _disclose_rewording(step_numbers: Sequence[int]) -> Iterator[Disclosure]:
    if step_numbers:
        labels = [str(number) for number in step_numbers[:MAX_LISTED_STEPS]]
        if omitted_count := len(step_numbers) - len(labels):
            labels.append(f"{omitted_count:,} more")
        text = (
            f"the installed rules give the same outcome in other words for"
            f" {format_count(len(step_numbers), 'step')} ({format_list(labels)})"
        )
        yield Disclosure("wording", step_numbers[0], text)


def _disclose_rulings(view: FightView) -> Iterator[Disclosure]:
    for step in (step for step in view.steps if isinstance(step.command, Ruling)):
        if view.viewer.is_redacted:
            # A redacted command has no arguments, so its events describe it.
            entries = create_entries(view.ruleset, step.events, step=step.step, round_number=0)
            yield Disclosure("ruling", step.step, "; ".join(entry.text for entry in entries))
        else:
            yield Disclosure("ruling", step.step, format_command(step.command))


def _disclose_table_dice(steps: Iterable[Step]) -> Iterator[Disclosure]:
    entered = [(step, roll.who) for step in steps for roll in _list_rolls(step) if roll.entered]
    author_counts = defaultdict[str, Counter[str]](Counter)
    for step, who in entered:
        author_counts[who][step.author or "the game master"] += 1
    if entered:
        rollers = ", ".join(
            f"{who} ({', '.join(f'{count} by {author}' for author, count in counts.items())})"
            for who, counts in author_counts.items()
        )
        text = f"{format_count(len(entered), 'roll')} typed in from here on, for {rollers}"
        yield Disclosure("table dice", entered[0][0].step, text)


def _disclose_forks_and_amendments(log: Sequence[tuple[Step, bool]]) -> Iterator[Disclosure]:
    for step, is_undone in log:
        if isinstance(command := step.command, Fork):
            suffix = ", with the same dice" if command.what_if and not command.own_dice else ""
            yield Disclosure("fork", step.step, format_command(command) + suffix)
        elif isinstance(command, Amend):
            original = log[command.step - 1][0].command
            text = f"{format_command(command)}, which was first {format_command(original)}"
            if changes := format_roster_diff(original, command.command):
                text = f"the roster of step {command.step} was changed: {changes}"
            yield Disclosure("amendment", step.step, text + " (since undone)" * is_undone)


def _disclose_undone_rolls(steps: Sequence[Step]) -> Iterator[Disclosure]:
    for step, undo_number in _find_undone_steps(steps):
        if rolls := _list_rolls(step):
            text = "; ".join(
                f"{who} rolled "
                + format_list([f"{roll.natural} on {roll.dice} ({roll.purpose})" for roll in group])
                for who, group in groupby(rolls, key=lambda roll: roll.who)
            )
            yield Disclosure("undone roll", step.step, f"{text}; undone in step {undo_number}")


def _find_undone_steps(steps: Sequence[Step]) -> Iterable[tuple[Step, int]]:
    """Return each step that was undone and not redone, with the step number of the undo."""
    undone: dict[int, tuple[Step, int]] = {}
    timeline, added_count = Timeline(), 0
    for step in steps:
        if isinstance(command := step.command, Undo | Redo):
            timeline.add_steps(steps[added_count : step.step])
            added_count = step.step
            if isinstance(command, Undo):
                undone |= {s.step: (s, step.step) for s in timeline.redo_stack[-command.steps :]}
            else:
                for redone_step in timeline.undo_stack[-command.steps :]:
                    del undone[redone_step.step]
    return undone.values()


def _list_rolls(step: Step) -> list[Rolled]:
    """Return the rolls of dice, without those of a constant."""
    return [e for e in step.events if isinstance(e, Rolled) and (e.entered or e.draw is not None)]
