"""Saving throws, and the parameters of an area effect that falls between two targets."""

from typing import Annotated

from ....events.vocabulary import Checked
from ...actions import Intention, Who, about
from ...table import Table, stage
from ..state import IBaseState

DEFAULT_BETWEEN_BONUS = 4

Between = Annotated[Who | None, about("let it fall between the target and this other")]
BetweenBonus = Annotated[int, about("added to each save when it falls between two")]
BetweenSave = Annotated[bool, about("between two, allow a save against an effect that has none")]
SaveBonus = Annotated[int, about("added to each save")]


def validate_between(intention: Intention, target: str, between: str | None) -> None:
    if between == target:
        raise intention.refusal("between must name a second target", "duplicate_target")


@stage
def roll_save(table: Table[IBaseState], who: str, *, bonus: int, between_bonus: int) -> bool:
    threshold = table.state[who].sheet.save
    if threshold is None:
        threshold = table.state.settings.save
    modifiers = {"between two": between_bonus, "situation": bonus}
    passed = table.roll(who, "save", "1d20", modifiers).total >= threshold
    verdict = f"{'saves' if passed else 'fails'} against {threshold}"
    table.emit(Checked(who, "save", passed, verdict))
    return passed
