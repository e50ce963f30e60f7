"""The `evade` and `flee` actions. `mechanics.exchange_phase` decides whether they succeed."""

from ...actions import check_opponent
from ...table import Table
from ..mechanics.movement import end_prone
from ..mechanics.parameters import EvadeParameters
from ..state import ScarikState


def validate_evade(state: ScarikState, evade: EvadeParameters) -> None:
    if evade.target is not None:
        check_opponent(state, evade, evade.target)


def resolve_evade(table: Table[ScarikState], evade: EvadeParameters) -> None:
    """Oppose blows with DEX or Horsemanship, and leave the melee by beating them all."""
    end_prone(table, evade.actor)
