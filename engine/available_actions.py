"""Lists what a combatant can do now, by running the validation of `do` on candidate commands."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from typing import Any

import msgspec
from msgspec import Struct, inspect

from ..common.errors import Refused
from ..events.commands import Do
from ..rulesets.actions import DETAILS, Action, Intention, get_parameter_fields
from ..rulesets.contract import Ruleset
from ..rulesets.introspection import get_name_kind, list_type_alternatives
from ..rulesets.state import State
from .authorization import is_player_parameter

type Params = dict[str, Any]


class Variant(Struct, frozen=True):
    """`do` accepts `params` with each of `targets`, where None means no target."""

    params: Params
    targets: list[str | None]


class DisabledReason(Struct, frozen=True):
    """The error that `do` gives for this `target` and these `params`."""

    code: str
    message: str
    target: str | None
    params: Params


class AvailableAction(Struct, frozen=True, kw_only=True):
    """`parameters` is a JSON Schema, whose `required`, `anyOf` and `enum` hold for this moment.

    `targets` are legal with the required parameters alone, and `variants` has the combinations.
    """

    name: str
    enabled: bool
    targets: list[str]
    parameters: dict[str, Any]
    reason: DisabledReason | None
    actor: str
    summary: str
    variants: list[Variant]


def list_available_actions(
    ruleset: Ruleset,
    state: State,
    actor: str,
    validate: Callable[[Do], None],
    *,
    for_player: bool = False,
) -> list[AvailableAction]:
    """`validate` raises what `do` would. With `for_player`, game master parameters are omitted."""
    return [
        _ActionProbe(state, actor, name, action, validate, for_player).describe_action()
        for name, action in ruleset.get_actions(state).items()
    ]


class _ActionProbe:
    def __init__(
        self,
        state: State,
        actor: str,
        name: str,
        action: Action[Any],
        validate: Callable[[Do], None],
        for_player: bool,
    ) -> None:
        self._state, self._actor, self._name, self._action = state, actor, name, action
        self._validate = validate
        self._fields = {
            key: field
            for key, field in get_parameter_fields(action.parameters).items()
            if key != DETAILS and (not for_player or is_player_parameter(key, field))
        }
        self._options: Mapping[str, Sequence[Any]] = (
            action.list_options(state, actor) if action.list_options else {}
        )
        self._first_refusal: DisabledReason | None = None
        # Active foes come first, so that the reason given is for the most likely target.
        self._names = sorted(
            state.combatants,
            key=lambda who: (
                state[who].side == state[actor].side,
                who == actor,
                state[who].defeated,
            ),
        )

    def describe_action(self) -> AvailableAction:
        required = [
            key for key, field in self._fields.items() if field.required and key != "target"
        ]
        combinations = product(*(self._list_candidates(key) or ["none"] for key in required))
        bases = [dict(zip(required, values, strict=True)) for values in combinations]
        all_targets = self._list_targets()
        base_variants = self._find_variants(bases, all_targets)
        # An optional parameter may enable the action, or replace its optional target.
        is_complete = any(not self._is_target_replaceable(variant) for variant in base_variants)
        extra_variants = [
            variant
            for key in self._list_optional_keys(include_unlisted=not is_complete)
            for variant in self._find_variants(
                [base | {key: value} for value in self._list_candidates(key) for base in bases],
                [None] if base_variants and key not in self._options else all_targets,
            )
        ]
        variants = base_variants + extra_variants
        targets = {name for variant in base_variants or extra_variants for name in variant.targets}
        return AvailableAction(
            name=self._name,
            enabled=bool(variants),
            targets=[name for name in self._state.combatants if name in targets],
            parameters=self._build_schema(variants),
            reason=None if variants else self._first_refusal,
            actor=self._actor,
            summary=self._action.summary,
            variants=variants,
        )

    def _is_target_replaceable(self, variant: Variant) -> bool:
        field = self._fields.get("target")
        return field is not None and not field.required and None not in variant.targets

    def _list_optional_keys(self, *, include_unlisted: bool) -> Iterator[str]:
        """Yield the keys that have listed options, and optionally a player's other keys."""
        for key, field in self._fields.items():
            may_enable = include_unlisted and is_player_parameter(key, field)
            if not field.required and key != "target" and (key in self._options or may_enable):
                yield key

    def _list_candidates(self, key: str) -> Sequence[Any]:
        if key in self._options:
            return self._options[key]
        field_type, square = self._fields[key].type, self._state[self._actor].at
        alternative = list_type_alternatives(field_type)[0]
        if (kind := get_name_kind(field_type)) in ("combatant", "group"):
            is_list = isinstance(alternative, inspect.CollectionType)
            return [[name] if is_list else name for name in self._names]
        match alternative:
            case inspect.LiteralType():
                return alternative.values
            case inspect.BoolType():
                return [True, False]
            case inspect.IntType():
                return [max(1, alternative.ge or 0)]
            case inspect.TupleType() if square:
                offsets = product((-1, 0, 1), repeat=2)
                return [[square[0] + dx, square[1] + dy] for dx, dy in offsets if dx or dy]
            case _:
                return ["1d6"] if kind == "dice" else []

    def _list_targets(self) -> list[str | None]:
        if (field := self._fields.get("target")) is None:
            return [None]
        return [*self._names] if field.required else [*self._names, None]

    def _find_variants(
        self, candidates: Sequence[Params], targets: Sequence[str | None]
    ) -> list[Variant]:
        variants = (
            Variant(params, [target for target in targets if self._is_legal(target, params)])
            for params in candidates
        )
        return [variant for variant in variants if variant.targets]

    def _is_legal(self, target: str | None, params: Params) -> bool:
        try:
            self._validate(Do((self._actor,), self._name, target, params))
        except Refused as error:
            if self._first_refusal is None:
                self._first_refusal = DisabledReason(error.code, str(error), target, params)
            return False
        return True

    def _build_schema(self, variants: list[Variant]) -> dict[str, Any]:
        schemas = _get_field_schemas(self._action.parameters)
        properties = {key: dict(schemas[key]) for key in self._fields}
        for key, field in self._fields.items():
            if kind := get_name_kind(field.type):
                properties[key]["x-kind"] = kind
            if key in self._options:
                legal_values = [variant.params.get(key) for variant in variants]
                properties[key]["enum"] = [v for v in self._options[key] if v in legal_values]
        key_sets = {
            frozenset(variant.params if None in variant.targets else ["target", *variant.params])
            for variant in variants
        }
        alternatives = sorted(sorted(a) for a in key_sets if not any(b < a for b in key_sets))
        schema: dict[str, Any] = {
            "type": "object",
            "properties": properties,
            "required": [
                key
                for key, field in self._fields.items()
                if field.required or (alternatives and all(key in keys for keys in alternatives))
            ],
            "additionalProperties": DETAILS in schemas,
        }
        if len(alternatives) > 1:
            schema["anyOf"] = [{"required": keys} for keys in alternatives]
        return schema


@cache
def _get_field_schemas(intention_type: type[Intention]) -> Mapping[str, Mapping[str, Any]]:
    _, components = msgspec.json.schema_components([intention_type])
    return components[intention_type.__name__]["properties"]
