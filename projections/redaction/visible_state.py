"""A fight's state and status without what a viewer may not know."""

from msgspec.structs import replace

from ...events.vocabulary import Intended
from ...rulesets.contract import Ruleset
from ...rulesets.state import State
from ..input_syntax import format_intention
from ..status import CombatantStatus, Status, create_status
from .event_masker import map_strings, mask_intention
from .events import SOMETHING
from .redactor import Snapshot
from .secrets import Secrets
from .visibility import Visibility

DANGLING_REFERENCE_ERRORS = (LookupError, ValueError)
"""What a rule raises on a visible state if a visible combatant is tied to a hidden one."""


def remove_secrets(state: State, secrets: Secrets, visibility: Visibility) -> State:
    """Return `state` without hidden combatants and secret declarations. Stat blocks remain."""
    hidden_names = visibility.hidden_names

    def filter_keys[V](values: dict[str, V]) -> dict[str, V]:
        return {name: value for name, value in values.items() if name not in hidden_names}

    intentions = filter_keys(state.intentions).items()
    return replace(
        state,
        combatants=filter_keys(state.combatants),
        departed=filter_keys(state.departed),
        turn=None if state.turn in hidden_names else state.turn,
        winner=visibility.mask_name(state.winner),
        order=visibility.filter_names(state.order),
        initiative=filter_keys(state.initiative),
        intentions={k: v for k, v in intentions if not secrets.is_declaration_secret(state, k)},
        last_intentions=filter_keys(state.last_intentions),
        timers=tuple(timer for timer in state.timers if timer.who not in hidden_names),
    )


def create_redacted_status(
    ruleset: Ruleset, snapshot: Snapshot, secrets: Secrets, fight: str, step: int
) -> Status:
    """The ruleset describes the visible state, so that no figure can depend on a secret."""
    state, visibility, questions = snapshot.state, snapshot.visibility, snapshot.questions
    visible_state = remove_secrets(state, secrets, visibility)
    try:
        status = create_status(fight, step, ruleset, visible_state, questions)
    except DANGLING_REFERENCE_ERRORS:
        state_with_hidden = replace(visible_state, combatants=state.combatants)
        status = create_status(fight, step, ruleset, state_with_hidden, questions)

    def redact_intention(intended: Intended) -> str:
        if secrets.is_declaration_secret(state, intended.who):
            return SOMETHING
        return format_intention(ruleset, mask_intention(intended, visibility, str))

    def redact_combatant(combatant: CombatantStatus) -> CombatantStatus:
        intended = None if state.over else state.intentions.get(combatant.name)
        is_exact = combatant.name not in secrets.vague
        figures = {
            k: v for k, v in combatant.figures.items() if is_exact or k in ruleset.public_stats
        }
        return CombatantStatus(
            name=combatant.name,
            side=combatant.side,
            hp=combatant.hp if is_exact else None,
            max_hp=combatant.max_hp if is_exact else None,
            temp_hp=combatant.temp_hp if is_exact else None,
            health=combatant.health,
            conditions=map_strings(combatant.conditions, visibility.mask_typed_text),
            ends={visibility.mask_typed_text(k): number for k, number in combatant.ends.items()},
            defeated=combatant.defeated,
            hidden=combatant.hidden,
            at=combatant.at,
            initiative=combatant.initiative if is_exact else None,
            intention=intended and redact_intention(intended),
            figures=map_strings(figures, visibility.mask_typed_text),
            player=combatant.player,
        )

    combatants = (c for c in status.combatants if c.name in visible_state.combatants)
    secret_declarers = state.intentions.keys() - visible_state.intentions.keys()
    return replace(
        status,
        combatants=tuple(map(redact_combatant, combatants)),
        awaited=visibility.filter_names(n for n in status.awaited if n not in secret_declarers),
    )
