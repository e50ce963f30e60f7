"""The incremental fold from a fight's live steps to the steps that a viewer gets.

It keeps little besides the fight's own state, so it can start in the middle of a fight.
"""

from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ...engine.decider import AggregateState, find_open_action_start, track_open_action
from ...engine.history import FightHistory
from ...engine.inputs.question import Question
from ...events import commands
from ...events import vocabulary as events
from ...events.steps import Step
from ...rulesets.contract import Ruleset
from ...rulesets.state import Combatant, State
from .event_filter import EventFilter
from .events import SOMEONE, SOMETHING, RedactedIntended, RedactedLeft
from .secrets import Secrets
from .visibility import Visibility

type Transition = tuple[events.Event, State]
"""A public event, and the unredacted state after it."""

_SECRET_QUESTION = Question(SOMEONE, SOMETHING)


class Snapshot(Struct, frozen=True):
    """What a status is built from. `state` is unredacted, and `questions` are public."""

    state: State
    visibility: Visibility
    questions: tuple[Question, ...] = ()


class RedactedStep(Struct, frozen=True):
    """An unredacted `step`, its public `transitions`, and the snapshot after them."""

    step: Step
    transitions: list[Transition]
    snapshot: Snapshot


class _HeldBack(Struct):
    """What led up to a hidden turn. `state` is shown until the `transitions` are released."""

    state: State
    step: Step
    transitions: list[Transition]


class Redactor:
    """`start` must have no open action, and its turn must not be a hidden combatant's."""

    def __init__(self, ruleset: Ruleset, secrets: Secrets, start: AggregateState) -> None:
        self._ruleset = ruleset
        self._secrets = secrets
        self._current = start
        self._held_back: _HeldBack | None = None
        self._visible_turn = (start.state.round, start.state.turn)
        self._questions: tuple[Question, ...] = ()
        self.visibility = Visibility(start.state, secrets)

    @property
    def is_waiting_for_hidden(self) -> bool:
        """Whether only a hidden combatant's turn or answer keeps the fight from going on."""
        if action := self._current.action:
            return self.visibility.hidden_names.issuperset(q.who for q in action.asked_events)
        return self.is_hidden_turn()

    def create_snapshot(self) -> Snapshot:
        """In a hidden turn, the last visible turn goes on. A secret question is a placeholder."""
        state = self._held_back.state if self._held_back else self._current.state
        if state.turn in (hidden_names := self.visibility.hidden_names):
            turn = self._visible_turn[1]
            is_visible = turn in state.combatants and turn not in hidden_names
            state = replace(state, turn=turn if is_visible else None)
        is_secret = self._current.action and not self._questions and not self.is_hidden_turn()
        questions = (_SECRET_QUESTION,) if is_secret else self._questions
        return Snapshot(state, self.visibility, questions)

    def add_step(self, step: Step) -> tuple[Step, list[Transition]]:
        """Return the public transitions, with the step to which they are attributed."""
        previous, previous_visibility = self._current, self.visibility
        states = list(accumulate(step.events, self._ruleset.evolve, initial=previous.state))
        self._current = AggregateState(states[-1], track_open_action(previous, step))
        if any(
            isinstance(event, events.Joined | events.VisibilityChanged) for event in step.events
        ):
            self.visibility = Visibility(states[-1], self._secrets)
        event_filter = EventFilter(
            self._ruleset, self.visibility, step, previous.action, previous.state.turn
        )
        transitions: list[Transition] = []
        for event, (before, after) in zip(step.events, pairwise(states), strict=True):
            event_filter.track_actor(event)
            if isinstance(event, events.VisibilityChanged):
                event = self._translate_visibility_change(event, after, previous_visibility)
            if event and (public := self._redact_event(event, before, after, event_filter)):
                transitions.append((public, after))
        transitions += self._update_questions(step, event_filter, bool(transitions))
        return self._hold_or_release(step, previous.state, transitions)

    def _translate_visibility_change(
        self, event: events.VisibilityChanged, state: State, previous: Visibility
    ) -> events.Event | None:
        """To a viewer, being revealed is joining. `_redact_event` makes being hidden leaving."""
        if event.who not in previous.hidden_names:
            return event
        is_revealed = event.who not in self.visibility.hidden_names
        return _create_joined_event(state[event.who]) if is_revealed else None

    def _redact_event(
        self, event: events.Event, before: State, after: State, event_filter: EventFilter
    ) -> events.Event | None:
        """Handle the events whose public form depends on the history. The filter does the rest."""
        hidden_names = self.visibility.hidden_names
        match event:
            case events.Asked():
                return None
            case events.VisibilityChanged() if event.who in hidden_names:
                return RedactedLeft(event.who)
            case events.Intended() if self._secrets.is_declaration_secret(after, event.who):
                is_withheld = event.who in before.intentions or event.who in hidden_names
                return None if is_withheld else RedactedIntended(event.who, SOMETHING)
            case events.OrderSet() if event.order:
                order = self.visibility.filter_names(event.order)
                is_unchanged = order == self.visibility.filter_names(before.order)
                if not order or (is_unchanged and event_filter.is_about_hidden):
                    return None
            case events.TurnStarted() if event.who not in hidden_names:
                previous_turn, self._visible_turn = self._visible_turn, (after.round, event.who)
                if self._visible_turn == previous_turn and before.turn in hidden_names:
                    return None
            case _:
                pass
        return event_filter.redact_event(event, before, after)

    def _update_questions(
        self, step: Step, event_filter: EventFilter, has_public_events: bool
    ) -> list[Transition]:
        """Redact the open questions, and return the `Asked` event that ends the public step."""
        state, action = self._current.state, self._current.action
        if action is None or isinstance(step.command, commands.Note):
            self._questions = self._questions if action else ()
            return []
        public_events: list[events.Asked] = []
        questions: list[Question] = []
        for asked, question in zip(
            action.asked_events, self._current.list_questions(), strict=True
        ):
            event = event_filter.redact_event(replace(asked, concurrent=()), state, state)
            if isinstance(event, events.Asked):
                public_events.append(event)
                questions.append(
                    replace(question, purpose=event.purpose, dice=event.dice, options=event.options)
                )
            elif question.player and question.who not in self.visibility.hidden_names:
                # The table must know which player it waits for, but not what they are asked.
                questions.append(Question(question.who, SOMETHING, player=question.player))
        is_new = has_public_events or tuple(questions) != self._questions
        self._questions = tuple(questions)
        if not (public_events and is_new and isinstance(step.events[-1], events.Asked)):
            return []
        return [(replace(public_events[0], concurrent=tuple(public_events[1:])), state)]

    def is_hidden_turn(self) -> bool:
        state = self._current.state
        return state.turn in self.visibility.hidden_names and not state.over

    def _hold_or_release(
        self, step: Step, previous_state: State, transitions: list[Transition]
    ) -> tuple[Step, list[Transition]]:
        """Hold back what only leads up to a hidden turn, such as the start of a round."""
        held_back, is_next = self._held_back, isinstance(step.command, commands.Next)
        if self.is_hidden_turn() and not self._questions:
            if is_next and not any(type(event) is events.TurnStarted for event, _ in transitions):
                self._held_back = held_back or _HeldBack(previous_state, step, [])
                self._held_back.transitions += transitions
                return step, []
            if not transitions or isinstance(step.command, commands.Note):
                return step, transitions
            if held_back is None and (index := _find_round_without_turn(transitions)) is not None:
                state = transitions[index - 1][1] if index else previous_state
                self._held_back = _HeldBack(state, step, transitions[index:])
                return step, transitions[:index]
        if held_back is None:
            return step, transitions
        self._held_back = None
        if is_next and isinstance(held_back.step.command, commands.Next):
            step = replace(step, author=held_back.step.author)
        return step, held_back.transitions + transitions


def resume_redactor(history: FightHistory, secrets: Secrets, live_count: int) -> Redactor:
    """Return a redactor as it is after `live_count` live steps, without reading them all."""
    live, start, stride = history.timeline.live, live_count, 1
    while True:
        start = find_open_action_start(live, start)
        is_newest = start == len(live)
        current = history.current if is_newest else history.compute_state(start)
        if current.state.turn is None or not secrets.is_hidden(current.state[current.state.turn]):
            break
        start, stride = max(0, start - stride), 2 * stride
    redactor = Redactor(history.ruleset, secrets, current)
    for step in live[start:live_count]:
        redactor.add_step(step)
    return redactor


def redact_steps(
    ruleset: Ruleset, secrets: Secrets, steps: Iterable[Step]
) -> Iterator[RedactedStep]:
    """Yield the steps that have public events.

    A `next` or an answer that only a hidden combatant made necessary is merged into the step
    that it continues, since its existence would reveal them.
    """
    redactor = Redactor(ruleset, secrets, AggregateState(ruleset.initial_state))
    unfinished: RedactedStep | None = None
    for live_step in steps:
        was_waiting = redactor.is_waiting_for_hidden
        step, transitions = redactor.add_step(live_step)
        is_next = isinstance(step.command, commands.Next)
        is_held_back = is_next and not transitions and redactor.is_hidden_turn()
        may_continue = not (was_waiting or is_held_back)
        if unfinished and (is_next or isinstance(step.command, commands.Answer) or not transitions):
            step, transitions = unfinished.step, unfinished.transitions + transitions
            may_continue = True
        elif unfinished and unfinished.transitions:
            yield unfinished
        result = RedactedStep(step, transitions, redactor.create_snapshot())
        unfinished = result if may_continue and redactor.is_waiting_for_hidden else None
        if transitions and not unfinished:
            yield result
    if unfinished and unfinished.transitions:
        yield unfinished


def _find_round_without_turn(transitions: list[Transition]) -> int | None:
    for index in reversed(range(len(transitions))):
        if isinstance(event := transitions[index][0], events.RoundStarted | events.TurnStarted):
            return index if isinstance(event, events.RoundStarted) else None
    return None


def _create_joined_event(combatant: Combatant) -> events.Joined:
    return events.Joined(
        who=combatant.name,
        side=combatant.side,
        hp=combatant.hp,
        max_hp=combatant.max_hp,
        sheet=msgspec.to_builtins(combatant.sheet),
        dice=combatant.dice,
        group=combatant.group,
        at=combatant.at,
        temp_hp=combatant.temp_hp,
        conditions=combatant.conditions,
        defeated=combatant.defeated,
        player=combatant.player,
    )
