"""The figures that a combatant's status shows beside hit points."""

from ..sheet import count_remaining_uses, list_known_spells
from ..state import IBaseState
from .engagement import list_engaged_foes
from .equipment import get_shield_resilience, itemize_armour_class
from .weapons import get_weapon


def compute_figures(state: IBaseState, who: str) -> dict[str, int | str]:
    combatant, sheet = state[who], state[who].sheet
    foes, spells = list_engaged_foes(state, who), list_known_spells(state.settings, sheet)
    optional_figures: dict[str, int | str] = {
        "shield": get_shield_resilience(sheet) if sheet.shield != "none" else 0,
        "oil": sheet.oil,
        "death wounds": sheet.death_wounds,
        "healed": "today" if sheet.healed_today else "",
        "dropped": " & ".join(combatant.dropped_items),
        "engaged with": " & ".join(foes) if len(foes) < 3 else f"{len(foes)} foes",
    }
    return {
        "AC": sum(itemize_armour_class(state, who).values()),
        "weapon": get_weapon(state.settings, combatant).name,
        **{spell.name: count_remaining_uses(sheet, spell) for spell in spells},
        **{name: value for name, value in optional_figures.items() if value},
    }
