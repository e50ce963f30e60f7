"""Which names are hidden or vague for a viewer at one point of a fight."""

from collections.abc import Iterable
from functools import cached_property

from ...rulesets.state import State
from .events import SOMEONE
from .name_scrubber import NameScrubber
from .secrets import Secrets, collect_labels


class Visibility:
    """A side or group is hidden if all its members are, and vague if any visible member is."""

    def __init__(self, state: State, secrets: Secrets) -> None:
        combatants = (state.departed | state.combatants).values()
        visible = [combatant for combatant in combatants if not secrets.is_hidden(combatant)]
        vague = [combatant for combatant in visible if combatant.name in secrets.vague]
        exact_names = {combatant.name for combatant in visible} - secrets.vague
        self.visible_names = collect_labels(visible)
        self.hidden_names = collect_labels(combatants) - self.visible_names
        self.vague_names = collect_labels(vague) - exact_names
        self._masked_names = (self.hidden_names | secrets.masked_names) - self.visible_names

    def filter_names(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(name for name in names if name not in self.hidden_names)

    def mask_name[T: str | None](self, name: T) -> T | str:
        return SOMEONE if name in self.hidden_names else name

    def mask_typed_text(self, text: str) -> str:
        """Mask hidden names in the game master's text, in any case or spelling."""
        return self._typed_text_scrubber.scrub_text(text)

    def mask_rule_text(self, text: str) -> str:
        """Mask hidden names in a rule's text, where a name always has its exact spelling."""
        return self._rule_text_scrubber.scrub_text(text)

    def mentions_hidden_name(self, text: str) -> bool:
        return self.mask_rule_text(text) != text

    def mentions_vague_name(self, text: str) -> bool:
        return self._vague_name_scrubber.scrub_text(text) != text

    @cached_property
    def _typed_text_scrubber(self) -> NameScrubber:
        return NameScrubber(self._masked_names, self.visible_names, any_spelling=True)

    @cached_property
    def _rule_text_scrubber(self) -> NameScrubber:
        return NameScrubber(self.hidden_names, self.visible_names)

    @cached_property
    def _vague_name_scrubber(self) -> NameScrubber:
        return NameScrubber(self.vague_names, self.visible_names - self.vague_names)
