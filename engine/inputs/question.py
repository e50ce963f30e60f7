"""An open question, as every interface shows it."""

from msgspec import Struct

from ...common.name_matching import format_list
from ...events.vocabulary import Asked


class Question(Struct, frozen=True, omit_defaults=True):
    """A roll of the bare `dice`, or a choice among `options`. `player` controls `who`."""

    who: str
    purpose: str
    dice: str | None = None
    options: tuple[str, ...] = ()
    id: str | None = None
    player: str | None = None


def format_question(question: Question | Asked) -> str:
    """Return text such as "Kojak to roll 1d10 (initiative)"."""
    if question.dice:
        return f"{question.who} to roll {question.dice} ({question.purpose})"
    if question.options:
        options = format_list(question.options, "or")
        return f"{question.who} to choose ({question.purpose}): {options}"
    return question.who
