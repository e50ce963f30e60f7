"""What a player may do. The game master may do everything, and a spectator nothing."""

from collections.abc import Sequence

from msgspec import inspect

from ..common.errors import Forbidden
from ..common.viewers import Viewer
from ..events import commands
from ..events.steps import Step, get_tag
from ..events.vocabulary import Attacked, Damaged, Obstructed, Rolled
from ..rulesets.actions import DETAILS, get_parameter_fields
from ..rulesets.contract import Ruleset
from ..rulesets.introspection import get_annotation
from ..rulesets.state import State
from .inputs.question import Question

type PlayerCommand = (
    commands.Do | commands.Answer | commands.Roll | commands.Next | commands.Note | commands.Undo
)

# A free-form detail does nothing, but one of these names would read as a game master's grant.
_RESERVED_DETAILS = ("bonus", "force")


def is_player_parameter(name: str, field: inspect.Field) -> bool:
    """An optional parameter is the game master's unless its ruleset says otherwise."""
    return (
        field.required or name in ("target", DETAILS) or bool(get_annotation(field.type, "player"))
    )


class Authorizer:
    """Each method raises `Forbidden`, with a message that depends on nothing secret."""

    def __init__(self, ruleset: Ruleset, state: State, viewer: Viewer) -> None:
        self._ruleset = ruleset
        self._state = state
        combatants = [c for c in state.combatants.values() if viewer.matches_player(c.player)]
        self.controlled_names = [combatant.name for combatant in combatants]
        self._sides = {combatant.side for combatant in combatants}
        self.author = combatants[0].player if combatants else None
        """The player's name as the fight spells it."""

    def authorize_command_type(self, command: commands.Command) -> None:
        if self.author is None:
            raise Forbidden("only the game master and this fight's players can submit commands")
        if not isinstance(command, PlayerCommand.__value__):
            raise Forbidden(f"only the game master can submit `{get_tag(type(command))}`")

    def authorize_command(self, command: commands.Command) -> None:
        """Authorize a resolved `Do`, `Roll`, `Next` or `Note`."""
        match command:
            case commands.Do():
                self._require_control(command.actors)
                self._authorize_parameters(command)
            case commands.Roll():
                self._require_control([command.who])
                if command.faces and self._state[command.who].dice == "engine":
                    raise Forbidden(f"{command.who} uses engine dice, so faces cannot be typed")
            case commands.Next() if command.whole_round:
                raise Forbidden("only the game master can end the round")
            case commands.Next() if self._state.turn not in self.controlled_names:
                raise Forbidden("a player can end only their own combatant's turn")
            case commands.Note(secret=True):
                raise Forbidden("only the game master can add a secret note")
            case _:
                pass

    def can_answer(self, who: str) -> bool:
        """A question for a side, such as group initiative, goes to all of its players."""
        return who in (self.controlled_names if who in self._state.combatants else self._sides)

    def select_question(self, questions: Sequence[Question], question_id: str | None) -> Question:
        """Return the player's question of this id, or with None their first."""
        for question in questions:
            if question.id and question_id in (None, question.id) and self.can_answer(question.who):
                return question
        raise Forbidden("none of the open questions is for this player, or has this id")

    def authorize_undo(self, command: commands.Undo, newest_step: Step) -> None:
        is_own = newest_step.author == self.author and not isinstance(
            newest_step.command, commands.Undo
        )
        if command.steps != 1 or not is_own:
            raise Forbidden(
                "a player can undo only their own step, and only if nothing followed it"
            )
        if self._shows_engine_roll(newest_step):
            raise Forbidden("a player cannot undo a step that showed an engine roll")
        if any(isinstance(event, Obstructed) for event in newest_step.events):
            raise Forbidden("a player cannot undo a move that met an unseen obstacle")

    def _require_control(self, names: Sequence[str]) -> None:
        for name in names:
            if name not in self.controlled_names:
                raise Forbidden(f"this player does not control {name}", combatant=name)

    def _authorize_parameters(self, command: commands.Do) -> None:
        action = self._ruleset.get_action(self._state, command.action)
        fields = get_parameter_fields(action.parameters)
        names = [name for name in command.params if not is_player_parameter(name, fields[name])]
        names += (key for key in command.params.get(DETAILS, ()) if key.endswith(_RESERVED_DETAILS))
        if names:
            raise Forbidden(f"only the game master can pass {names[0]}", parameter=names[0])

    def _shows_engine_roll(self, step: Step) -> bool:
        """A hidden combatant's roll shows only if they attacked or hurt someone."""
        sources = {event.source for event in step.events if isinstance(event, Attacked | Damaged)}
        unseen = {
            c.name
            for c in self._state.combatants.values()
            if c.hidden and c.side not in self._sides
        } - sources
        return any(
            isinstance(event, Rolled) and event.draw is not None and event.who not in unseen
            for event in step.events
        )
