"""The errors that a caller can expect. Each has a stable code, parameters and a message."""

from typing import Any, Self


class CombatlogError(Exception):
    """The operation failed, and the event log is unchanged.

    `code` and the keys of `parameters` are stable. The one-line message may be reworded.
    """

    code = "error"
    is_redacted = False
    """Whether the message is already safe for the viewer who caused the error."""

    def __init__(self, message: str, code: str | None = None, /, **parameters: Any) -> None:
        super().__init__(message)
        self.code = code or self.code
        self.parameters = parameters

    def with_message(self, message: str, **attributes: Any) -> Self:
        """Return a copy of the same type and code."""
        return _restore_error(type(self), message, self.__dict__ | attributes)

    def with_prefix(self, prefix: str) -> Self:
        """Return a copy whose message starts with `prefix`, such as a file name."""
        return self.with_message(f"{prefix}: {self}")

    def __reduce__(self) -> tuple[Any, ...]:
        # Subclasses have their own constructors, and simulation workers pickle errors.
        return _restore_error, (type(self), str(self), self.__dict__)


class Refused(CombatlogError):
    """The input is invalid, or the rules forbid it."""

    code = "refused"


class Forbidden(Refused):
    """The viewer is not authorized to do this."""

    code = "forbidden"


class FightMovedOn(CombatlogError):
    """Another writer took the fight past the step that the caller expected."""

    code = "fight_moved_on"


class StorageError(CombatlogError):
    """The campaign file could not be read or written."""

    code = "storage_error"


class CorruptFightError(StorageError):
    """The hash chain of the fight named `fight` breaks at `step`. Other fights are unaffected."""

    code = "corrupt_fight"

    def __init__(self, fight: str, step: int, problem: str) -> None:
        message = f"the fight {fight} is corrupt: step {step} {problem}"
        super().__init__(message, fight=fight, step=step)
        self.fight = fight
        self.step = step
        self.problem = problem


def _restore_error[E: CombatlogError](
    error_type: type[E], message: str, attributes: dict[str, Any]
) -> E:
    error = error_type.__new__(error_type, message)
    error.__dict__.update(attributes)
    return error
