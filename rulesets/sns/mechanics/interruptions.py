"""What ends a charge or a brace: a knockdown, a push or a defeat."""

from ...outcomes import gain_condition, lose_condition
from ...table import Table
from ..conditions import BRACED, CHARGING, PRONE
from ..events import ChargeEnded
from ..state import SnSState


def end_charge(table: Table[SnSState], who: str, cause: str) -> None:
    """`who` keeps the `charging` condition and its penalties until the segment ends."""
    if charge := table.state.get_active_charge(who):
        table.emit(ChargeEnded(who, charge.feet, cause))


def end_charges_at(table: Table[SnSState], target: str) -> None:
    for who, charge in table.state.charges.items():
        if charge.declaration.target == target:
            end_charge(table, who, "its target is out of the fight")


def end_charge_and_brace(table: Table[SnSState], who: str, cause: str) -> None:
    end_charge(table, who, cause)
    lose_condition(table, who, BRACED, cause)


def knock_prone(table: Table[SnSState], who: str, cause: str) -> None:
    gain_condition(table, who, PRONE, cause)
    end_charge_and_brace(table, who, cause)


def handle_defeat(table: Table[SnSState], who: str) -> None:
    end_charge_and_brace(table, who, "out of the fight")
    lose_condition(table, who, CHARGING, "out of the fight")
    end_charges_at(table, who)
