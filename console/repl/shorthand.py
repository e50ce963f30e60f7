"""Expands what a line omits: `do`, `answer`, the actor, and the quotes round a name.

The result is an ordinary command. An ambiguous line is refused, with both of its meanings.
"""

import re
from contextlib import suppress

import click

from ...api.fight import Fight
from ...common.errors import CombatlogError, Refused
from ...common.name_matching import (
    create_unknown_name_error,
    find_exact_match,
    find_prefix_matches,
    format_list,
    normalize_name,
)
from ...engine.parsing.combatant_names import NameResolver
from ...engine.parsing.command_resolver import CommandResolver
from ...projections.fight_view import get_rule_state
from ...rulesets.table import NO, YES
from ..command import Word
from ..defaults import find_default_actor, find_own_question
from ..session import Session
from ..subcommands import list_command_names, load_command
from ..subcommands.turns import find_bare_amount, parse_intention
from .tokenizer import PROGRAM, join_words

_NUMBERS = re.compile(r"[+-]?\d[\d,]*")
_MIN_TYPO_SIMILARITY = 0.75
_DAMAGE_ABBREVIATIONS = ("dmg", "dmge")
_UNKNOWN_ACTION = "any-word-at-all"


def list_prompt_commands() -> list[str]:
    return [*list_command_names(), "help", "quit", "exit"]


def expand_line(context: click.Context, words: list[str]) -> list[str]:
    """Return the command that `words` stand for, in the fight as it was last read."""
    head = words[0].lower()
    if head.startswith("-") and not _NUMBERS.fullmatch(head):
        return words
    is_command = head in list_prompt_commands()
    try:
        expander = _Expander(context.ensure_object(Session).get_fight())
    except CombatlogError as error:
        if is_command:
            return [head, *words[1:]]
        raise _find_command_typo(head) or error from None
    if is_command:
        return expander.expand_command(context, [head, *words[1:]])
    return ["answer", *words] if expander.question else expander.expand_intention(words)


class _Expander:
    """A player's lines are expanded against the player's view, where a hidden name is unknown."""

    def __init__(self, fight: Fight) -> None:
        view = fight.view(refresh=False)
        self._ruleset = view.ruleset
        # With `--player` the game master can still name a hidden combatant, but only in full.
        self._state = fight.state if fight.viewer.is_game_master else get_rule_state(view)
        self._visible_names = get_rule_state(view).combatants.keys()
        self._hidden_names = self._state.combatants.keys() - self._visible_names
        self._actions = view.ruleset.get_actions(self._state)
        self._actor = find_default_actor(view)
        self.question = find_own_question(view)

    def expand_command(self, context: click.Context, words: list[str]) -> list[str]:
        """A command's name may also be an option of the question, a combatant, or an action."""
        head, joined = words[0], self._join_names(words)
        should_join = joined != words and _takes_names(head) and _is_valid_usage(context, joined)
        command = joined if should_join else words
        alternative = None
        if self.question:
            if find_exact_match(head, self.question.options):
                alternative = ["answer", *words]
        elif find_exact_match(head, self._state.combatants):
            alternative = None if self._find_intention_error(joined) else ["do", *joined]
        elif self._actor and self._is_ruleset_action(head):
            intention = [self._actor, *joined]
            alternative = None if self._find_intention_error(intention) else ["do", *intention]
        if alternative and _is_valid_usage(context, command):
            raise _create_ambiguity_error([PROGRAM, *words], alternative)
        return alternative or command

    def expand_intention(self, words: list[str]) -> list[str]:
        """The first word is the actor (the explicit form) or the action (the implicit form)."""
        words = self._join_names(words)
        head, actor = words[0], self._actor
        explicit, implicit = ["do", *words], ["do", actor or "", *words]
        explicit_error = self._find_intention_error(words)
        if explicit_error and (_NUMBERS.fullmatch(head) or head.lower() in (YES, NO)):
            return ["answer", *words]
        is_action = bool(find_prefix_matches(head, self._actions)) and not self._is_new_action(head)
        typo_error = None if is_action else _find_command_typo(head)
        is_name = self._is_name(head)
        implicit_error = self._find_intention_error(implicit[1:]) if actor else None
        if actor and not implicit_error:
            if not explicit_error:
                raise _create_ambiguity_error(explicit, implicit)
            if is_action or not (typo_error or is_name):
                return implicit
            # Where any word is an action, a typo would be stored as one.
            doubt = typo_error or f"'{head}' starts a name"
            message = f"{doubt} (if it is an action, type `{join_words(implicit)}`)"
            raise Refused(message, "ambiguous_line", meanings=[implicit])
        if not explicit_error:
            return explicit
        if is_name and not is_action:
            raise explicit_error
        has_bare_amount = find_bare_amount(self._ruleset, words[1:3]) and self._is_name(words[1])
        starts_with_action = len(words) < 3 or "=" in words[2] or has_bare_amount
        if has_bare_amount and not is_action and head.lower() in _DAMAGE_ABBREVIATIONS:
            raise create_unknown_name_error(head, ["damage"], "command")
        if is_action or (starts_with_action and not typo_error and self._is_new_action(head)):
            message = f"say who does it, as in `WHO {join_words(words)}`"
            raise implicit_error or Refused(message, "incomplete_line")
        names = [*self._visible_names, *self._actions, *list_prompt_commands()]
        raise typo_error or create_unknown_name_error(head, names, "command, combatant or action")

    def _find_intention_error(self, words: list[str]) -> Refused | None:
        """Return why `words` do not parse as the arguments of `do`. No rule is checked."""
        arguments = words[: next((i for i, w in enumerate(words) if w.startswith("--")), None)]
        if len(arguments) < 2:
            message = f"say what {words[0]} does, as in `{words[0]} ACTION TARGET`"
            return Refused(message, "incomplete_line")
        resolver = CommandResolver(self._ruleset, self._state, self._hidden_names)
        try:
            resolver.resolve_do(parse_intention(self._ruleset, arguments))
        except Refused as error:
            return error
        return None

    def _join_names(self, words: list[str]) -> list[str]:
        """Join consecutive words that spell a combatant's whole name, such as `goblin 2`."""
        names = {tuple(map(normalize_name, name.split())) for name in self._state.combatants}
        lengths = sorted({len(name) for name in names}, reverse=True)
        keys, index = tuple(map(normalize_name, words)), 0
        joined: list[str] = []
        while index < len(words):
            length = next((n for n in lengths if n and keys[index : index + n] in names), 1)
            joined.append(" ".join(words[index : index + length]))
            index += length
        return joined

    def _is_name(self, word: str) -> bool:
        try:
            NameResolver(self._state, self._hidden_names).resolve_actors([word])
        except Refused:
            return bool(find_prefix_matches(word, self._visible_names))
        return True

    def _is_ruleset_action(self, word: str) -> bool:
        """In a ruleset that takes any word as an action, commands keep their names."""
        is_listed = find_exact_match(word, self._actions) is not None
        return is_listed and not self._is_new_action(_UNKNOWN_ACTION)

    def _is_new_action(self, word: str) -> bool:
        """Return whether the ruleset accepts `word` as an action that it does not list."""
        with suppress(Refused):
            return self._ruleset.match_action(self._state, word) not in self._actions
        return False


def _takes_names(command_name: str) -> bool:
    parameters = command.params if (command := load_command(command_name)) else ()
    return any(isinstance(p.type, Word) and p.type.names_combatants for p in parameters)


def _is_valid_usage(context: click.Context, words: list[str]) -> bool:
    name, *arguments = words
    if (command := load_command(name)) is None:
        return not arguments
    session = context.ensure_object(Session).copy_session()
    try:
        command.make_context(name, arguments, obj=session, help_option_names=[])
    except click.UsageError:
        return False
    return True


def _find_command_typo(word: str) -> Refused | None:
    from difflib import get_close_matches

    names = list_prompt_commands()
    matches = find_prefix_matches(word, names) or get_close_matches(
        word.lower(), names, n=1, cutoff=_MIN_TYPO_SIMILARITY
    )
    if not matches:
        return None
    message = f"there is no command '{word}'; did you mean {format_list(matches, 'or')}?"
    return Refused(message, "unknown_name", name=word, kind="command")


def _create_ambiguity_error(first: list[str], second: list[str]) -> Refused:
    message = f"that could mean `{join_words(first)}` or `{join_words(second)}`; type one in full"
    return Refused(message, "ambiguous_line", meanings=[first, second])
