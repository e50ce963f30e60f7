"""Healing, for both intentions and rulings."""

from ...outcomes import heal_combatant
from ...table import Table
from ..state import TrackerState


def heal_target(
    table: Table[TrackerState],
    source: str | None,
    target: str,
    action: str,
    amount: int,
    *,
    ruling: bool = False,
) -> None:
    from_zero = table.state.settings.heals_from_negative is not True
    heal_combatant(table, source, target, action, amount, ruling=ruling, from_zero=from_zero)
