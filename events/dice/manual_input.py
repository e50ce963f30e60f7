"""Validation of the faces or total that a user enters for table dice."""

import re
from contextlib import suppress

from ...common.errors import Refused
from ...common.limits import MAX_NUMBER, validate_text
from .pool import Pool
from .syntax_tree import Node, Number, Sum


def split_numbers(input_text: str, expression: str) -> list[str]:
    """Split "5,6" or "5 6". The numbers stay text, because "00" means 100 on a d100."""
    numbers = re.split(r"\s*,\s*|\s+", validate_text(input_text, "the roll").strip())
    if not all(re.fullmatch(r"[+-]?[0-9]{1,10}", number) for number in numbers):
        message = f"{input_text!r} is not a roll of {expression}: give comma-separated numbers"
        raise Refused(message, "invalid_value", value=input_text)
    return numbers


def validate_total(total: int, tree: Node, expression: str, *, explodes: bool) -> None:
    if (nearest := _find_nearest_total(total, tree, explodes)) != total:
        message = f"{expression} cannot total {total}: the nearest it can give is {nearest}"
        raise Refused(message, "impossible_total", total=total, nearest=nearest)


def _find_nearest_total(total: int, tree: Node, explodes: bool) -> int:
    if not _is_contiguous(tree):
        from .distribution.expressions import compute_total_probabilities

        # Only the bounds are checked if the distribution is too large or ends below `total`.
        with suppress(Refused):
            totals = compute_total_probabilities(tree)
            if not explodes or abs(total) < max(map(abs, totals)):
                return min(totals, key=lambda candidate: abs(candidate - total))
    low, high = (int(max(-MAX_NUMBER, min(bound, MAX_NUMBER))) for bound in tree.compute_bounds())
    return max(low, min(total, high))


def _is_contiguous(node: Node) -> bool:
    """Return whether every integer within the bounds of `node` is known to be possible."""
    if isinstance(node, Sum):
        return all(_is_contiguous(term) for _, term in node.terms)
    return isinstance(node, Number) or (isinstance(node, Pool) and not node.operations)
