"""One method for each command. Each only builds the struct: `Fight.execute` does the rest."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

from ..events import commands
from ..events.vocabulary import DiceMode
from ..rulesets.table import NO, YES
from .aggregate import FightAggregate
from .fight_factory import build_start_command
from .parsing.containers import reject_operator_keys
from .parsing.roster import RosterSources, load_rosters
from .parsing.stat_assignments import to_stored_keys

type Names = str | Iterable[str]
"""One name, several separated by commas, or a list. A name that ends in `*` is a wildcard."""

type AnswerValue = int | str | bool | Sequence[int]
"""A total, an option, yes or no, or the faces of one roll."""


class CommandBuilder[Result](ABC):
    """Names match without regard to case, exactly or by a unique prefix."""

    @abstractmethod
    def _submit_command(self, command: commands.TimelineCommand) -> Result: ...

    def do(self, actor: Names, action: str, target: str | None = None, /, **params: Any) -> Result:
        """Declare an intention for a combatant, a group or a side."""
        return self._submit_command(commands.Do(_to_tuple(actor), action, target, params))

    def answer(self, *values: AnswerValue, question: str | None = None) -> Result:
        """Answer the open questions in order, starting with the one whose id is `question`."""
        return self._submit_command(commands.Answer(tuple(map(format_answer, values)), question))

    def next(self, *, whole_round: bool = False) -> Result:
        """End the turn, segment or round."""
        return self._submit_command(commands.Next(whole_round))

    def end(self) -> Result:
        """End the fight."""
        return self._submit_command(commands.End())

    def roll(
        self, dice: str, *, by: str, purpose: str = "roll", faces: Sequence[int] = ()
    ) -> Result:
        """Record a roll. With `faces`, real dice were rolled."""
        return self._submit_command(commands.Roll(by, dice, purpose, tuple(faces)))

    def note(self, text: str, *, secret: bool = False) -> Result:
        """Add a remark. Players do not see a secret one."""
        return self._submit_command(commands.Note(text, secret))

    def damage(self, target: Names, amount: int | str, *, by: str | None = None) -> Result:
        """Rule that damage is taken. `by` is a name or "nobody", and is inferred if omitted."""
        return self._submit_command(commands.Damage(_to_tuple(target), str(amount), by))

    def heal(
        self, target: Names, amount: int | str, *, temp: bool = False, by: str | None = None
    ) -> Result:
        """Rule that hit points are restored or, with `temp`, give temporary ones."""
        return self._submit_command(commands.Heal(_to_tuple(target), str(amount), by, temp))

    def effect(
        self, target: Names, name: str, *, rounds: int | None = None, by: str | None = None
    ) -> Result:
        """Give a condition, for `rounds` or until it is ended. `by` is credited with a defeat."""
        return self._submit_command(commands.StartEffect(_to_tuple(target), name, rounds, by))

    def end_effect(self, target: Names, name: str) -> Result:
        """End a condition, whatever gave it."""
        return self._submit_command(commands.EndEffect(_to_tuple(target), name))

    def add(self, roster: RosterSources = (), /, **stats: Any) -> Result:
        """Bring in the combatants of a roster, or one given as `name=..., side=..., hp=...`."""
        reject_operator_keys(stats)
        rosters = load_rosters(roster) + load_rosters({"combatant": stats} if stats else ())
        return self._submit_command(commands.Add((), rosters=rosters))

    def remove(self, target: Names) -> Result:
        """Take combatants out of the fight."""
        return self._submit_command(commands.Remove(_to_tuple(target)))

    def set(self, target: Names, /, **stats: Any) -> Result:
        """Change stats. As in `status`, `hp` is what is left and `max_hp` is the maximum.

        A key that ends in `+` or `-` adds to or subtracts from the current number.
        """
        return self._submit_command(commands.SetStats(_to_tuple(target), to_stored_keys(stats)))

    def hide(self, target: Names) -> Result:
        """Leave combatants out of everything that other sides' players see."""
        return self._submit_command(commands.SetVisibility(_to_tuple(target), hidden=True))

    def reveal(self, target: Names, *, vague: bool | None = None) -> Result:
        """Let players see combatants. `vague` says whether their numbers are withheld."""
        return self._submit_command(commands.SetVisibility(_to_tuple(target), False, vague))


class CommandFactory(CommandBuilder[commands.TimelineCommand]):
    """Returns each command instead of executing it."""

    def _submit_command(self, command: commands.TimelineCommand) -> commands.TimelineCommand:
        return command


class AmendmentBuilder(CommandFactory):
    """At a step where the target joined, `set` changes their roster entry, and `hp` the maximum."""

    def __init__(self, aggregate: FightAggregate) -> None:
        self._aggregate = aggregate

    def start(
        self, roster: RosterSources, *, dice: DiceMode | None = None, carry: Sequence[str] = ()
    ) -> commands.Start:
        """For step 1: the fight as if it had begun with these rosters. The seed stays."""
        history = self._aggregate.history
        original = history.start_command
        return build_start_command(
            self._aggregate.store,
            original.name,
            history.ruleset,
            roster,
            dice=dice or original.dice,
            seed=original.seed,
            carry=carry,
        )


def format_answer(value: AnswerValue) -> str:
    if isinstance(value, bool):
        return YES if value else NO
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def _to_tuple(names: Any) -> tuple[Any, ...]:
    """A value of the wrong type is passed on, for `execute` to refuse."""
    return tuple(names) if hasattr(names, "__iter__") and not isinstance(names, str) else (names,)
