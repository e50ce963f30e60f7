"""Completion for the shell and the prompt. It reads only the viewer's view of the fight."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress

import click
from click.shell_completion import CompletionItem, ShellComplete
from msgspec import inspect

from ..common.errors import CombatlogError, Refused
from ..common.name_matching import find_exact_match, normalize_name
from ..engine.authorization import Authorizer, is_player_parameter
from ..engine.available_actions import AvailableAction
from ..engine.parsing.combatant_names import NameResolver
from ..engine.parsing.roster import RosterEntry
from ..engine.parsing.stat_assignments import get_settable_fields
from ..projections.fight_view import FightView, get_rule_state
from ..projections.input_syntax import format_value
from ..rulesets.actions import DETAILS, get_parameter_fields
from ..rulesets.introspection import get_fields, get_literal_options, get_name_kind
from ..rulesets.registry import list_ruleset_names
from .defaults import find_own_question
from .session import Session
from .subcommands import is_amendable, list_command_names

type Source = Callable[[click.Context, str], Iterable[str]]
"""Takes the command so far and the incomplete word, and returns the candidates for that word."""


def complete_word(source: str, context: click.Context, incomplete: str) -> list[CompletionItem]:
    words = context.params.get("words") or ()
    if source == "intention":
        return complete_command(context, ["do", *words], incomplete)
    if source == "replacement" and words:
        return complete_command(context, words, incomplete)
    with suppress(CombatlogError):
        return filter_candidates(SOURCES[source](context, incomplete), incomplete)
    return []


def complete_command(
    context: click.Context, words: Sequence[str], incomplete: str
) -> list[CompletionItem]:
    """Return what the shell would offer after `combatlog` and `words`."""
    # A copy, so that the options of an incomplete line select nothing.
    settings = {"obj": context.ensure_object(Session).copy_session()}
    completer = ShellComplete(context.find_root().command, settings, "", "")
    return completer.get_completions(list(words), incomplete)


def filter_candidates(candidates: Iterable[str], incomplete: str) -> list[CompletionItem]:
    """Hyphens replace spaces, since `Goblin-1` is the same name and needs no quotes."""
    prefix = normalize_name(incomplete)
    return [
        CompletionItem(candidate.replace(" ", "-"))
        for candidate in dict.fromkeys(candidates)
        if normalize_name(candidate).startswith(prefix)
    ]


def list_names(view: FightView, *, with_groups: bool = False) -> list[str]:
    combatants = get_rule_state(view).combatants.values()
    groups = [*(c.group for c in combatants if c.group), *(c.side for c in combatants)]
    return [*get_rule_state(view).combatants, *(groups if with_groups else ())]


def list_actor_names(view: FightView) -> list[str]:
    if view.viewer.is_game_master:
        return list_names(view, with_groups=True)
    return Authorizer(view.ruleset, get_rule_state(view), view.viewer).controlled_names


def list_action_names(view: FightView, actor: str) -> list[str]:
    """Return the enabled actions or, if there is none, as while a question is open, them all."""
    enabled_names = [action.name for action in _list_enabled_actions(view, actor)]
    return enabled_names or list(view.ruleset.get_actions(get_rule_state(view)))


def _get_view(context: click.Context) -> FightView:
    return context.ensure_object(Session).get_cached_view()


def _list_enabled_actions(view: FightView, actor: str) -> list[AvailableAction]:
    with suppress(Refused):
        first_actor, *_ = NameResolver(get_rule_state(view)).resolve_actors([actor])
        return [action for action in view.list_actions(first_actor) if action.enabled]
    return []


def _extend_list(candidates: Iterable[str], incomplete: str) -> list[str]:
    """Return the candidates for the last item of a comma-separated list."""
    head, comma, _ = incomplete.rpartition(",")
    return [f"{head}{comma}{candidate}" for candidate in candidates]


def _list_field_values(view: FightView, field: inspect.Field) -> list[str]:
    kind = get_name_kind(field.type)
    names = list_names(view, with_groups=kind == "group") if kind in ("combatant", "group") else []
    return [*names, *get_literal_options(field.type)]


def _list_assignments(
    values_by_key: Mapping[str, Sequence[str]], words: Sequence[str], incomplete: str
) -> list[str]:
    """Return the keys that are not in `words` yet, or the values of the incomplete key."""
    typed_key, equals, typed_value = incomplete.partition("=")
    # Bash passes `key=value` as three words, and replaces only the last.
    is_split = len(words) > 1 and words[-1] == "="
    if not equals and not is_split:
        used_keys = [word.partition("=")[0] for word in words]
        unused_keys = (key for key in values_by_key if not find_exact_match(key, used_keys))
        return [f"{key.replace('_', '-')}=" for key in unused_keys]
    key = find_exact_match(words[-2] if is_split else typed_key, values_by_key)
    values = list(values_by_key[key]) if key else []
    return values if is_split else [f"{typed_key}={v}" for v in _extend_list(values, typed_value)]


def _list_action_arguments(context: click.Context, incomplete: str) -> list[str]:
    view, words = _get_view(context), context.params["words"] or ()
    ruleset, state = view.ruleset, get_rule_state(view)
    name = ruleset.match_action(state, context.params["action"])
    fields = get_parameter_fields(ruleset.get_action(state, name).parameters)
    values_by_key = {
        key: _list_field_values(view, field)
        for key, field in fields.items()
        if key != DETAILS and (view.viewer.is_game_master or is_player_parameter(key, field))
    }
    targets = values_by_key.pop("target", [])
    for action in _list_enabled_actions(view, context.params["actor"]):
        if action.name != name:
            continue
        legal_targets = {target for variant in action.variants for target in variant.targets}
        targets = [t for t in targets if t in legal_targets or t not in state.combatants]
        for key, schema in action.parameters["properties"].items():
            if key in values_by_key and "enum" in schema:
                values_by_key[key] = list(map(format_value, schema["enum"]))
    return ([] if words else targets) + _list_assignments(values_by_key, words, incomplete)


def _list_roster_assignments(context: click.Context, incomplete: str) -> list[str]:
    if not (words := context.params["words"]):
        return []
    view = _get_view(context)
    fields = get_fields(RosterEntry) | get_fields(view.ruleset.sheet_type)
    values_by_key = {key: _list_field_values(view, f) for key, f in fields.items() if key != "name"}
    values_by_key["side"] = [
        combatant.side for combatant in get_rule_state(view).combatants.values()
    ]
    return _list_assignments(values_by_key, words, incomplete)


def _list_stat_assignments(context: click.Context, incomplete: str) -> list[str]:
    view = _get_view(context)
    fields = get_settable_fields(view.ruleset)
    values_by_key = {key: _list_field_values(view, field) for key, field in fields.items()}
    return _list_assignments(values_by_key, context.params["words"] or (), incomplete)


def _list_conditions(context: click.Context, _: str) -> list[str]:
    view = _get_view(context)
    # The status has the conditions with hidden names masked, and the state does not.
    held = [name for combatant in view.get_status().combatants for name in combatant.conditions]
    if context.params.get("is_ending"):
        return held
    return [*held, *view.ruleset.encounter_conditions, *view.ruleset.defeat_conditions]


def _list_answers(context: click.Context, _: str) -> Sequence[str]:
    view, question_id = _get_view(context), context.params.get("question")
    selected = (question for question in view.questions if question.id == question_id)
    question = next(selected, None) if question_id else find_own_question(view)
    return question.options if question and not context.params["values"] else ()


def _list_amendable_commands(_: click.Context, incomplete: str) -> list[str]:
    # Filtering by prefix first avoids importing every command's module.
    items = filter_candidates(list_command_names(), incomplete)
    return [item.value for item in items if is_amendable(item.value)]


def _list_reports(_: click.Context, __: str) -> list[str]:
    from ..projections.sql.catalog import list_reports

    return [report.name for report in list_reports()]


SOURCES: dict[str, Source] = {
    "combatant": lambda context, _: list_names(_get_view(context)),
    "combatants": lambda context, word: _extend_list(list_names(_get_view(context)), word),
    "actors": lambda context, word: _extend_list(list_actor_names(_get_view(context)), word),
    "action": lambda context, _: list_action_names(_get_view(context), context.params["actor"]),
    "action_argument": _list_action_arguments,
    "roster_assignment": _list_roster_assignments,
    "stat_assignment": _list_stat_assignments,
    "condition": _list_conditions,
    "answer": _list_answers,
    "question": lambda context, _: [q.id for q in _get_view(context).questions if q.id],
    "replacement": _list_amendable_commands,
    "report": _list_reports,
    "ruleset": lambda _, __: list_ruleset_names(),
    "fight": lambda context, _: context.ensure_object(Session).get_campaign().list_fight_names(),
}
