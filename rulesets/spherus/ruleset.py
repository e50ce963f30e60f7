"""The Spherus round: intentions, initiative, actions, conclusion."""

from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from ...common.errors import Refused
from ...events.commands import Do
from ...events.vocabulary import Checked, Event, OrderSet
from ..actions import Action, Intention
from ..introspection import reject_duplicates, reject_misspellings, reject_reserved_name
from ..parts.declared_rounds import HOLD, DeclaredRounds
from ..table import Table
from .actions.technique import TechniqueParameters, create_actions, select_technique
from .data import STANDARD_TECHNIQUES
from .mechanics.modifiers import get_initiative_modifiers, itemize_armour_class
from .mechanics.reactions import BLOCK, NO_REACTION
from .sheet import DEFENSE, PSI, Settings, Sheet, SpherusState, has_required_skill
from .tactics import choose_command


class Spherus(DeclaredRounds[SpherusState]):
    name = "spherus"
    title = "Spherus: percentile brawls, guns and psi, in declared rounds"
    sheet_type = Sheet
    settings_type = Settings
    actions = create_actions(())

    def get_actions(self, state: SpherusState) -> Mapping[str, Action[SpherusState]]:
        return create_actions(state.settings.technique)

    def resolve_round(self, table: Table[SpherusState], intentions: Sequence[Intention]) -> None:
        by_actor = {i.actor: i for i in intentions if isinstance(i, TechniqueParameters)}
        sort_keys = table.run_concurrently(
            lambda table, who: _roll_initiative(table, by_actor[who]), list(by_actor)
        )
        if order := sorted(by_actor, key=sort_keys.__getitem__):
            table.emit(OrderSet(tuple(order)))
        for who in order:
            self.take_turn(table, by_actor[who])

    def tactic(self, state: SpherusState, who: str) -> Do | None:
        return choose_command(state, who)

    def describe(self, state: SpherusState, who: str) -> dict[str, int | str]:
        sheet = state[who].sheet
        armour_class = sum(itemize_armour_class(sheet, "melee").values())
        return {"AC": armour_class, "psi": sheet.psi or 0, **sheet.ammunition}

    def reveals_opponent_stats(self, event: Event) -> bool:
        # The verdict has the attacker's total, which includes their bonuses.
        return isinstance(event, Checked) and event.purpose == BLOCK

    def restrict_state(self, state: SpherusState, known_names: Collection[str]) -> SpherusState:
        """Keep the replacements of standard techniques too, or the originals would be listed."""
        standard_keys = {(technique.name, technique.skill) for technique in STANDARD_TECHNIQUES}
        techniques = tuple(
            technique
            for technique in state.settings.technique
            if (technique.name, technique.skill) in standard_keys
            or any(has_required_skill(state[name].sheet, technique) for name in known_names)
        )
        return replace(state, settings=replace(state.settings, technique=techniques))

    def validate_settings(self, settings: Settings) -> None:
        technique_keys = [(technique.name, technique.skill) for technique in settings.technique]
        for technique in settings.technique:
            name = technique.name
            reject_reserved_name(name, [HOLD], "technique")
            if technique_keys.count((name, technique.skill)) > 1:
                message = f"two techniques of {technique.skill} are called {name}"
                raise Refused(message, "duplicate_name", name=name, skill=technique.skill)
            if technique.shots and not technique.ammunition:
                message = f"the technique {name} has shots, but names no ammunition"
                raise Refused(message, "missing_key", key="ammunition", name=name)
        for reaction in settings.reaction:
            reject_reserved_name(reaction.name, (BLOCK, NO_REACTION), "reaction")
        reject_duplicates((reaction.name for reaction in settings.reaction), "reaction")

    def complete_sheet(self, sheet: Sheet, settings: Settings) -> Sheet:
        moves = (*STANDARD_TECHNIQUES, *settings.technique, *settings.reaction)
        reject_misspellings(sheet.skills, [DEFENSE, *(move.skill for move in moves)], "skill")
        if sheet.hp is None:
            if sheet.base_hp is None:
                raise Refused("the stat hp is missing", "missing_key", key="hp")
            sheet = replace(sheet, hp=sheet.base_hp + sheet.level * (sheet.health // 10))
        if sheet.psi is None and sheet.base_psi is not None:
            sheet = replace(sheet, psi=sheet.base_psi + sheet.level * (sheet.willpower // 10))
        if sheet.psi is None and PSI in sheet.skills:
            message = "the stat psi is missing, and they have the psi skill"
            raise Refused(message, "missing_key", key="psi")
        return sheet


def _roll_initiative(table: Table[SpherusState], intention: TechniqueParameters) -> tuple[int, int]:
    """Return an ascending sort key: the lowest total is first, and then the highest Agility."""
    sheet = table.state[intention.actor].sheet
    modifiers = get_initiative_modifiers(sheet, select_technique(table.state, intention))
    modifiers["situation"] = -intention.initiative_bonus
    return table.roll(intention.actor, "initiative", "1d10", modifiers).total, -sheet.agility
