"""An action and its parameters. Help, completion and validation all derive from these."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct, inspect

from ..common.errors import Refused
from .introspection import get_fields, get_name_kind
from .state import State
from .table import Table

Who = Annotated[str, Meta(extra={"kind": "combatant"})]
"""A combatant's name. Typed text is matched to the names in the fight."""

WhoOrGroup = Annotated[str, Meta(extra={"kind": "group"})]
"""The name of a combatant, a group such as `Goblin`, or a side. See `State.get_members`."""

DiceText = Annotated[str, Meta(extra={"kind": "dice"})]
"""A dice expression, validated when it is parsed."""

Slug = Annotated[str, Meta(extra={"kind": "word"})]
"""A name that is stored in lower case with hyphens, however it was typed: `street-brawl`."""

NonNegativeInt = Annotated[int, Meta(ge=0)]
Positive = Annotated[int, Meta(ge=1)]

DETAILS = "details"
PRONE = "prone"


def about(description: str, *, player: bool = False) -> Meta:
    """Describe a parameter, stat or setting: `Annotated[int, about("added to hit")]`.

    An optional parameter other than `target` is the game master's, unless `player` is set.
    """
    return Meta(description=description, extra={"player": True} if player else None)


class Intention(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """Who does what. A subclass's fields are the action's parameters; `target` comes first."""

    preposition: ClassVar[str] = ""
    """What joins the action's name to its target in text, as in "move to Brute"."""

    actor: str
    action: str

    def get_named_combatants(self) -> list[str]:
        """Return the values of the `Who` parameters."""
        names: list[str] = []
        for field_name in _get_combatant_field_names(type(self)):
            value: str | tuple[str, ...] | None = getattr(self, field_name)
            names += [value] if isinstance(value, str) else value or ()
        return names

    def refusal(self, reason: str, code: str = "illegal_action", /, **parameters: Any) -> Refused:
        """Return an error such as "Vera cannot charge Brute: the path crosses Ox"."""
        target: str | None = getattr(self, "target", None)
        action = " ".join(filter(None, (self.action, target and self.preposition, target)))
        context = {"actor": self.actor, "action": self.action, "target": target}
        return Refused(f"{self.actor} cannot {action}: {reason}", code, **context | parameters)


class Action[S: State, I: Intention = Any](Struct, frozen=True):
    """One thing a combatant can do. The first line of `perform`'s docstring is its help.

    `check` raises `Refused` if the intention is illegal; `perform` must never refuse. An action
    that is allowed `afterwards`, such as first aid, can be done once the fight is over. If the
    struct has a dict named `details`, that takes every parameter that the struct lacks.

    `list_options` takes the state and the actor, and returns candidate values for the parameters
    whose types do not list them, such as weapons. `check` then decides which are legal.
    """

    parameters: type[I]
    perform: Callable[[Table[S], I], None]
    check: Callable[[S, I], None] | None = None
    help: str | None = None
    afterwards: bool = False
    list_options: Callable[[S, str], Mapping[str, Sequence[Any]]] | None = None

    @property
    def summary(self) -> str:
        return self.help or (self.perform.__doc__ or "").strip().partition("\n")[0]


def check_opponent(state: State, intention: Intention, target: str) -> None:
    """Refuse a `target` who is the actor, or who is defeated."""
    if target == intention.actor:
        raise intention.refusal("nobody can be their own target", "target_is_actor")
    if state[target].defeated:
        raise intention.refusal(f"{target} is already out of the fight", "target_defeated")


def validate_actor_standing(state: State, intention: Intention, remedy: str = "stand") -> None:
    if PRONE in state[intention.actor].conditions:
        raise intention.refusal(f"they are prone, and must {remedy} first", "actor_prone")


def validate_actor_prone(state: State, intention: Intention) -> None:
    if PRONE not in state[intention.actor].conditions:
        raise intention.refusal("they are not prone", "not_prone")


@cache
def get_parameter_fields(intention_type: type[Intention]) -> dict[str, inspect.Field]:
    """Return the fields that a user supplies, by the names that they type."""
    common_fields = get_fields(Intention)
    return {k: field for k, field in get_fields(intention_type).items() if k not in common_fields}


@cache
def _get_combatant_field_names(intention_type: type[Intention]) -> list[str]:
    fields = get_fields(intention_type).values()
    return [field.name for field in fields if get_name_kind(field.type) == "combatant"]
