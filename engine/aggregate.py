"""The aggregate: one fight's history, kept in step with the event store."""

from collections.abc import Generator
from contextlib import contextmanager

import msgspec
from msgspec.structs import replace

from ..common.errors import CombatlogError, FightMovedOn, Refused, StorageError
from ..common.viewers import normalize_player_name
from ..events.commands import Amend, Redo, TimelineCommand, Undo
from ..events.steps import Step, decode_ruleset_name, encode_step
from ..events.store.event_store import EventStore, StoredFight
from ..rulesets.contract import Ruleset
from ..rulesets.registry import load_ruleset
from .amendment.rewriter import rewrite_steps
from .decider import decide_events
from .history import FightHistory

type FightCommand = TimelineCommand | Undo | Redo | Amend
"""The commands that a fight which has started can take."""


def encode_validated_step(ruleset: Ruleset, step: Step) -> tuple[bytes, Step]:
    """Return the stored form of `step`, and what it decodes to. Only decoding validates."""
    body = encode_step(step)
    try:
        return body, ruleset.decoder.decode(body)
    except msgspec.ValidationError as error:
        message = f"{ruleset.name} made a step that cannot be stored: {error}"
        raise CombatlogError(message, "invalid_event") from None


class FightAggregate:
    """`history` is the fight as of the last `refresh_history` or `append_step`."""

    def __init__(self, store: EventStore, stored: StoredFight) -> None:
        self.store = store
        self.id = stored.id
        self.name = stored.name
        self._load_history()

    def refresh_history(self) -> None:
        """Read the steps that other writers have appended."""
        history = self.history
        if bodies := self.store.read_bodies(self.id, len(history.steps)):
            with self._translate_read_errors():
                for body in bodies:
                    history.add_step(history.ruleset.decoder.decode(body))

    @contextmanager
    def open_transaction(self, expected_step: int | None = None) -> Generator[None]:
        """Hold the write lock, with `history` up to date. A rollback also rolls `history` back."""
        step_count = None
        try:
            with self.store.write_transaction():
                self.refresh_history()
                step_count = len(self.history.steps)
                self.validate_expected_step(expected_step)
                yield
        except BaseException:
            if step_count not in (None, len(self.history.steps)):
                self._load_history()
            raise

    def validate_expected_step(self, expected_step: int | None) -> None:
        if expected_step not in (None, step := len(self.history.steps)):
            message = f"the fight is at step {step}, not at step {expected_step}"
            raise FightMovedOn(message, step=step)

    def decide_step(
        self, command: FightCommand, author: str | None = None, request_id: str | None = None
    ) -> Step:
        """Return the step for the resolved `command`, without storing it."""
        history = self.history
        step = Step(
            step=len(history.steps) + 1,
            version=self._get_step_version(),
            time=self.store.clock(),
            command=command,
            author=author,
            request_id=request_id,
        )
        if isinstance(command, Undo | Redo):
            history.timeline.validate_command(command)
            return step
        if isinstance(command, Amend):
            rewritten, dropped = rewrite_steps(history, command)
            command = replace(command, dropped=dropped, drop_illegal=False)
            return replace(step, command=command, rewritten=rewritten)
        events = decide_events(history.ruleset, history.current, command, history.create_roller())
        return replace(step, events=tuple(events))

    def append_step(self, step: Step) -> Step:
        """Store `step`, inside `open_transaction`, and return it as it will be read back."""
        body, step = encode_validated_step(self.history.ruleset, step)
        self.store.append_steps(self.id, step.step - 1, [body])
        self.history.add_step(step)
        return step

    def find_request(self, author: str | None, request_id: str) -> Step | None:
        """Return the step that the player `author`, or the game master, stored under this id."""
        steps = self.history.steps
        for step in steps[self._indexed_step_count :]:
            if step.request_id is not None:
                self._steps_by_request[
                    normalize_player_name(step.author or ""), step.request_id
                ] = step
        self._indexed_step_count = len(steps)
        return self._steps_by_request.get((normalize_player_name(author or ""), request_id))

    def _get_step_version(self) -> int | None:
        ruleset, first_version = self.history.ruleset, self.history.start_event.version
        latest_version = self.history.steps[-1].version or first_version
        if latest_version > ruleset.version:
            # The audit rejects an unreproducible step whose version is below an earlier step's.
            message = (
                f"the fight uses version {latest_version} of {ruleset.name}, but version"
                f" {ruleset.version} is installed; upgrade before adding steps"
            )
            raise Refused(message, "ruleset_outdated")
        return None if ruleset.version == first_version else ruleset.version

    def _load_history(self) -> None:
        bodies = self.store.read_bodies(self.id)
        with self._translate_read_errors():
            ruleset = load_ruleset(decode_ruleset_name(bodies[0]))
            self.history = FightHistory(ruleset, map(ruleset.decoder.decode, bodies))
            if self.history.steps[-1].step != len(bodies):
                raise LookupError("a step is missing")
        self._steps_by_request: dict[tuple[str, str], Step] = {}
        self._indexed_step_count = 0

    @contextmanager
    def _translate_read_errors(self) -> Generator[None]:
        try:
            yield
        except (ValueError, LookupError, TypeError, AttributeError, msgspec.MsgspecError) as error:
            message = f"the fight {self.name} cannot be read ({error})"
            raise StorageError(message, "unreadable_fight", fight=self.name) from error
