"""Decides the step for a player's command, so that no error depends on a secret.

Names are resolved and intentions validated against what the player sees. If the full state then
refuses the command, its reason is withheld.
"""

from contextlib import suppress

from msgspec.structs import replace

from ..common.errors import Refused
from ..common.viewers import Viewer
from ..engine.aggregate import FightAggregate, FightCommand
from ..engine.authorization import Authorizer
from ..engine.decider import create_no_question_error, validate_no_open_question
from ..engine.inputs.providers import (
    InvalidAnswerError,
    create_invalid_answer_error,
    match_option,
)
from ..engine.parsing.command_resolver import CommandResolver
from ..events import commands
from ..events.dice import parse
from ..events.steps import Step
from ..events.vocabulary import Asked
from ..projections.campaign_view import create_view
from ..projections.fight_view import get_rule_state
from ..projections.redaction.view import create_withheld_error
from ..rulesets.contract import validate_not_over


class PlayerCommandHandler:
    def __init__(self, aggregate: FightAggregate, viewer: Viewer, request_id: str | None) -> None:
        self._aggregate = aggregate
        self._request_id = request_id
        self._view = create_view(aggregate, viewer)
        history = aggregate.history
        self.authorizer = Authorizer(history.ruleset, history.current.state, viewer)

    def decide_step(self, command: FightCommand) -> Step:
        view, authorizer = self._view, self.authorizer
        authorizer.authorize_command_type(command)
        if isinstance(command, commands.Undo):
            authorizer.authorize_undo(command, self._aggregate.history.steps[-1])
            return self._decide_on_full_state(command)
        assert not isinstance(command, commands.Redo | commands.Amend)
        command = CommandResolver(view.ruleset, get_rule_state(view)).resolve_command(command)
        if isinstance(command, commands.Answer):
            return self._decide_answer(command)
        authorizer.authorize_command(command)
        if isinstance(command, commands.Do):
            view.validate_do(command)
            command = replace(command, defer=True)
        elif not isinstance(command, commands.Note):
            validate_no_open_question(view.questions)
        if isinstance(command, commands.Next):
            validate_not_over(get_rule_state(view))
        if isinstance(command, commands.Roll) and command.faces:
            parse(command.dice).bare.from_faces(command.faces)
        return self._decide_on_full_state(command)

    def _decide_answer(self, command: commands.Answer) -> Step:
        """Use the values for as long as they answer this player's questions, and keep only those.

        Refusing a later value instead would reveal an outcome, such as a miss, at no cost.
        """
        if not self._view.questions:
            raise create_no_question_error()
        question = self.authorizer.select_question(self._view.questions, command.question)
        asked = Asked(question.who, question.purpose, question.dice, question.options)
        first_value, *later_values = command.values
        values = (match_option(asked, first_value) if asked.options else first_value,)
        try:
            step = self._decide_on_full_state(commands.Answer(values, question.id))
        except InvalidAnswerError as error:
            raise create_invalid_answer_error(asked, error.parameters["reason"]) from None
        with suppress(Refused):
            for value in later_values:
                asked = step.events[-1]
                if not (isinstance(asked, Asked) and self.authorizer.can_answer(asked.who)):
                    break
                values += (self._match_visible_option(asked, value) if asked.options else value,)
                step = self._decide_on_full_state(commands.Answer(values, question.id))
        return step

    def _match_visible_option(self, asked: Asked, value: str) -> str:
        hidden = (
            self._aggregate.history.current.state.combatants.keys()
            - get_rule_state(self._view).combatants
        )
        options = tuple(option for option in asked.options if option not in hidden)
        return match_option(replace(asked, options=options), value)

    def _decide_on_full_state(self, command: FightCommand) -> Step:
        try:
            return self._aggregate.decide_step(command, self.authorizer.author, self._request_id)
        except Refused as refusal:
            if refusal.code in ("invalid_answer", "rules_changed", "ruleset_outdated"):
                raise
            raise create_withheld_error() from None
