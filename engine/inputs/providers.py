"""The sources of a rule's rolls and choices in play."""

from collections import deque
from collections.abc import Iterable, Sequence

from ...common.errors import Refused
from ...common.name_matching import format_list, match_name
from ...events.dice import Dice, RollResult, parse
from ...events.vocabulary import Asked, Chose, Event, Rolled
from ...rulesets.state import State
from ...rulesets.table import InputProvider, InputRequired
from .seeded_roller import SeededRoller


class RulesChangedError(Refused):
    code = "rules_changed"

    def __init__(self) -> None:
        super().__init__("the rules have changed since this action began, so it cannot continue")


class InvalidAnswerError(Refused):
    """The value does not answer the question. The parameter `reason` says why."""

    code = "invalid_answer"


class LiveInputProvider(InputProvider):
    """Rolls engine dice for those who use them, and otherwise takes `values` in order.

    The first value is for `respondent`, if given.
    """

    def __init__(
        self, roller: SeededRoller, values: Iterable[str] = (), respondent: str | None = None
    ) -> None:
        self._roller = roller
        self._respondent = respondent
        self.values = deque(values)

    def roll_dice(
        self, state: State, who: str, purpose: str, dice: Dice, faces_needed: bool
    ) -> tuple[RollResult, int | None]:
        if state.get_dice_mode(who) == "engine":
            return self._roller.roll_next(who, purpose, dice)
        question = Asked(who, purpose, dice.text)
        try:
            return dice.read(self._pop_value(question), faces_needed=faces_needed), None
        except Refused as refusal:
            raise create_invalid_answer_error(question, str(refusal)) from None

    def choose_option(self, state: State, who: str, purpose: str, options: Sequence[str]) -> str:
        question = Asked(who, purpose, options=tuple(options))
        return match_option(question, self._pop_value(question))

    def get_next_respondent(self) -> str | None:
        return self._respondent

    def validate_all_used(self) -> None:
        if self.values:
            message = f"too many answers: nothing asks for {format_list(list(self.values))}"
            hint = "; join the faces of one roll with commas" * self.values[0].isdigit()
            raise InvalidAnswerError(message + hint, "too_many_answers")

    def _pop_value(self, question: Asked) -> str:
        if not self.values:
            raise InputRequired(question)
        self._respondent = None
        return self.values.popleft()


class ResumingInputProvider(InputProvider):
    """Replays the inputs in an open action's `events`, and then delegates to `fallback`."""

    def __init__(self, events: Iterable[Event], fallback: InputProvider) -> None:
        self._recorded = deque(filter_input_events(events))
        self._fallback = fallback

    def roll_dice(
        self, state: State, who: str, purpose: str, dice: Dice, faces_needed: bool
    ) -> tuple[RollResult, int | None]:
        if not self._recorded:
            return self._fallback.roll_dice(state, who, purpose, dice, faces_needed)
        event = self._recorded.popleft()
        if not isinstance(event, Rolled) or event.dice != dice.text:
            raise RulesChangedError
        return to_roll_result(event)

    def choose_option(self, state: State, who: str, purpose: str, options: Sequence[str]) -> str:
        if not self._recorded:
            return self._fallback.choose_option(state, who, purpose, options)
        event = self._recorded.popleft()
        if not isinstance(event, Chose) or event.option not in options:
            raise RulesChangedError
        return event.option

    def get_next_respondent(self) -> str | None:
        return self._recorded[0].who if self._recorded else self._fallback.get_next_respondent()


def match_option(question: Asked, value: str) -> str:
    try:
        return match_name(value, question.options, "option")
    except Refused as refusal:
        raise create_invalid_answer_error(question, str(refusal)) from None


def create_invalid_answer_error(question: Asked, reason: str) -> InvalidAnswerError:
    dice = f" ({question.dice})" if question.dice else ""
    return InvalidAnswerError(f"{question.who}, {question.purpose}{dice}: {reason}", reason=reason)


def filter_input_events(events: Iterable[Event]) -> list[Rolled | Chose]:
    """Return the events that answered a question. A `Rolled` of a constant did not."""
    return [
        event
        for event in events
        if isinstance(event, Chose) or (isinstance(event, Rolled) and parse(event.dice).random)
    ]


def is_manual_input(event: Rolled | Chose) -> bool:
    return isinstance(event, Chose) or event.entered


def to_roll_result(rolled: Rolled) -> tuple[RollResult, int | None]:
    return RollResult(rolled.natural, rolled.faces, rolled.dropped, rolled.sides), rolled.draw


def format_input(event: Rolled | Chose) -> str:
    """Return the text that a user would type to give this input."""
    if isinstance(event, Chose):
        return event.option
    return ",".join(map(str, event.faces or [event.natural]))
