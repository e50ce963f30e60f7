"""The state of a fight as plain data. `status --json` prints exactly this."""

from msgspec import Struct
from msgspec.structs import replace

from ..common.name_matching import match_name
from ..engine.inputs.question import Question
from ..events.vocabulary import Square
from ..rulesets.contract import Ruleset
from ..rulesets.state import Combatant, State
from .input_syntax import format_intention

HEALTH_WORDS = ("down", "badly hurt", "bloodied", "hurt", "unhurt")


class CombatantStatus(Struct, frozen=True):
    """Players get no numbers for a vague combatant, only `health`.

    `ends` has the round in which each timed condition ends.
    """

    name: str
    side: str
    hp: int | None
    max_hp: int | None
    temp_hp: int | None
    health: str
    conditions: tuple[str, ...]
    ends: dict[str, int]
    defeated: bool
    hidden: bool
    at: Square | None
    initiative: int | None
    intention: str | None
    figures: dict[str, int | str]
    player: str | None


class Status(Struct, frozen=True):
    """`awaited` may act or declare now. `waiting` is the first of the open `questions`."""

    fight: str
    rules: str
    step: int
    round: int
    segment: int | None
    turn: str | None
    over: bool
    winner: str | None
    combatants: tuple[CombatantStatus, ...]
    order: tuple[str, ...]
    awaited: tuple[str, ...]
    waiting: Question | None
    terrain: dict[str, tuple[Square, ...]]
    questions: tuple[Question, ...]

    def __getitem__(self, name: str) -> CombatantStatus:
        combatants = {combatant.name: combatant for combatant in self.combatants}
        return combatants[match_name(name, combatants, "combatant")]


def get_health_word(hp: int, max_hp: int) -> str:
    """The levels are none, up to a quarter, up to half, more than half, and all."""
    if hp >= max_hp:
        return HEALTH_WORDS[4]
    return HEALTH_WORDS[0 if hp <= 0 else min(3, -(-4 * hp // max_hp))]


def create_status(
    fight: str, step: int, ruleset: Ruleset, state: State, questions: tuple[Question, ...]
) -> Status:
    return Status(
        fight=fight,
        rules=ruleset.name,
        step=step,
        round=state.round,
        segment=state.segment or None,
        turn=None if state.over else state.turn,
        over=state.over,
        winner=state.winner,
        combatants=tuple(_describe_combatant(ruleset, state, c) for c in state.combatants.values()),
        order=state.order,
        awaited=tuple(ruleset.get_awaited(state)) if state.in_progress and not questions else (),
        waiting=replace(questions[0], id=None, player=None) if questions else None,
        terrain={kind: tuple(squares) for kind, squares in ruleset.get_terrain(state).items()},
        questions=questions,
    )


def _describe_combatant(ruleset: Ruleset, state: State, combatant: Combatant) -> CombatantStatus:
    name = combatant.name
    intended = None if state.over else state.intentions.get(name)
    return CombatantStatus(
        name=name,
        side=combatant.side,
        hp=combatant.hp,
        max_hp=combatant.max_hp,
        temp_hp=combatant.temp_hp,
        health=get_health_word(combatant.hp, combatant.max_hp),
        conditions=combatant.conditions,
        ends={timer.condition: timer.round for timer in state.timers if timer.who == name},
        defeated=combatant.defeated,
        hidden=combatant.hidden,
        at=combatant.at,
        initiative=state.initiative.get(name),
        intention=intended and format_intention(ruleset, intended),
        figures=ruleset.describe(state, name),
        player=combatant.player,
    )
