"""Limits on input size, and the validators that enforce them."""

import re

from .errors import Refused

MAX_DICE_PER_ROLL = 1_000
MAX_EXPRESSION_LENGTH = 500
MAX_EXPRESSION_NESTING = 20
MAX_NUMBER = 1_000_000_000
MAX_COMBATANTS = 1_000
MAX_NAME_LENGTH = 100
MAX_TEXT_LENGTH = 10_000
MAX_ROSTER_BYTES = 5_000_000
MAX_STEP_BYTES = 64_000_000

# Controls, lone surrogates, line separators and bidirectional overrides.
CONTROL_CHARACTERS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def create_limit_error(problem: str, limit: int) -> Refused:
    return Refused(f"{problem}: the limit is {limit:,}", "limit_exceeded", limit=limit)


def validate_number(number: int, label: str) -> int:
    if abs(number) > MAX_NUMBER:
        raise create_limit_error(f"{label} is too large", MAX_NUMBER)
    return number


def validate_range(number: int, key: str, minimum: int | None, maximum: int | None) -> int:
    if minimum is not None and number < minimum:
        requirement = f"{minimum:,} or more"
    elif maximum is not None and number > maximum:
        requirement = f"{maximum:,} or less"
    else:
        return number
    message = f"{key} must be {requirement}, got {number}"
    raise Refused(message, "out_of_range", key=key, minimum=minimum, maximum=maximum)


def validate_text(text: str, label: str, max_length: int = MAX_TEXT_LENGTH) -> str:
    if len(text) > max_length:
        raise create_limit_error(f"{label} has {len(text):,} characters", max_length)
    try:
        text.encode()
    except UnicodeEncodeError:
        raise Refused(f"{label} is not valid Unicode text", "invalid_text", label=label) from None
    return text


def validate_name(name: str, label: str) -> str:
    """Return `name` with its whitespace collapsed. It must be printable on one line."""
    collapsed = " ".join(validate_text(name, label, MAX_NAME_LENGTH).split())
    if not collapsed:
        raise Refused(f"{label} is empty", "empty_value", label=label)
    if CONTROL_CHARACTERS.search(collapsed):
        message = f"{label} has a control character: {collapsed!a}"
        raise Refused(message, "invalid_text", label=label)
    return collapsed
