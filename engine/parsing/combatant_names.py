"""Resolves typed names to combatants, groups and sides."""

from collections.abc import Callable, Collection, Iterable
from functools import cached_property

from ...common.errors import Refused
from ...common.name_matching import find_exact_match, find_prefix_matches, match_name
from ...events.commands import Attribution
from ...rulesets.state import Combatant, State

_NO_SOURCE = ("nobody", "-")


class NameResolver:
    """`exact_only` names match no prefix and are never suggested.

    Where several names are allowed, each may be a comma-separated list or end in `*`.
    """

    def __init__(self, state: State, exact_only: Collection[str] = ()) -> None:
        self._state = state
        self._exact_only = exact_only

    def resolve_combatant(self, text: str) -> str:
        if text in (combatants := self._state.combatants):
            return text
        exact_match = find_exact_match(text, combatants)
        return exact_match or match_name(text, self._list_candidates(), "combatant")

    def resolve_combatant_or_group(self, text: str) -> str:
        """Return a combatant's name, or else the name of a group or a side."""
        if exact_match := find_exact_match(text, [*self._state.combatants, *self._groups]):
            return exact_match
        names = find_prefix_matches(text, self._list_candidates())
        groups = find_prefix_matches(text, self._groups.keys() - self._exact_only)
        if len(names) != 1 and len(groups) == 1 and set(names) <= set(self._groups[groups[0]]):
            return groups[0]
        return self.resolve_combatant(text)

    def resolve_parameter(self, kind: str, text: str) -> str:
        """Resolve an action parameter whose `kind` is `combatant` or `group`."""
        if kind != "group":
            return self.resolve_combatant(text)
        if not (self._is_list(text) or self._is_wildcard(text)):
            return self.resolve_combatant_or_group(text)
        group = find_exact_match(text.removesuffix("*"), self._groups)
        return group or ",".join(self.resolve_targets([text]))

    def resolve_source(self, by: str | None) -> tuple[str | None, Attribution]:
        """Return a ruling's `by` and `attribution`. A combatant named Nobody takes precedence."""
        if by is None:
            return None, "inferred"
        if find_exact_match(by, _NO_SOURCE) and not find_exact_match(by, self._state.combatants):
            return None, "nobody"
        return self.resolve_combatant(by), "inferred"

    def resolve_targets(
        self, texts: Iterable[str], is_excluded: Callable[[Combatant], bool] = lambda _: False
    ) -> tuple[str, ...]:
        """Resolve a ruling's targets. A bare group name is refused: its number may be missing.

        A wildcard omits the matches for which `is_excluded` is true, unless that is all of them.
        """
        names: list[str] = []
        for text in self._split_lists(texts):
            if self._is_wildcard(text):
                matches = self._expand_wildcard(text[:-1])
                names += [name for name in matches if not is_excluded(self._state[name])] or matches
            else:
                names.append(self.resolve_combatant(text))
        return tuple(dict.fromkeys(names))

    def resolve_actors(self, texts: Iterable[str]) -> tuple[str, ...]:
        """Resolve the actors of a `do`. A group or a side means its active members."""
        combatants = self._state.combatants
        names: list[str] = []
        for text in self._split_lists(texts):
            if text in combatants:
                names.append(text)
            elif self._is_wildcard(text):
                names += self._filter_active(text, self._expand_wildcard(text[:-1]))
            elif (name := self.resolve_combatant_or_group(text)) in combatants:
                names.append(name)
            else:
                names += self._filter_active(name, self._groups[name])
        return tuple(dict.fromkeys(names))

    @cached_property
    def _groups(self) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for combatant in self._state.combatants.values():
            for label in dict.fromkeys((combatant.group or combatant.side, combatant.side)):
                groups.setdefault(label, []).append(combatant.name)
        return groups

    def _list_candidates(self) -> list[str]:
        return [name for name in self._state.combatants if name not in self._exact_only]

    def _is_list(self, text: str) -> bool:
        return "," in text and not find_exact_match(text, self._state.combatants)

    def _is_wildcard(self, text: str) -> bool:
        return text.endswith("*") and not find_exact_match(text, self._state.combatants)

    def _split_lists(self, texts: Iterable[str]) -> list[str]:
        parts: list[str] = []
        for text in texts:
            parts += (
                filter(None, map(str.strip, text.split(","))) if self._is_list(text) else [text]
            )
        if not parts:
            raise Refused("no combatant was named", "empty_value")
        return parts

    def _expand_wildcard(self, prefix: str) -> list[str]:
        if group := find_exact_match(prefix, self._groups):
            return self._groups[group]
        names = list(self._state.combatants)
        matches = find_prefix_matches(prefix, names) if prefix else names
        return matches or [self.resolve_combatant(prefix)]

    def _filter_active(self, label: str, members: list[str]) -> list[str]:
        if active := [name for name in members if not self._state[name].defeated]:
            return active
        raise Refused(f"nobody in {label} can still fight", "actor_defeated")
