"""The syntax tree of a dice expression: sums and products of pools and integers."""

from collections.abc import Callable
from math import inf

from msgspec import Struct

from ...common.errors import Refused
from ...common.limits import MAX_NUMBER, create_limit_error
from .pool import Pool
from .result import FaceSource

type Node = Number | Pool | Sum | Product
type Operator = Callable[[float, float], float]


class Number(Struct, frozen=True):
    value: int

    def roll_value(self, next_face: FaceSource, faces: list[int], dropped: list[int]) -> float:
        return self.value

    def compute_bounds(self) -> tuple[float, float]:
        return self.value, self.value


class Sum(Struct, frozen=True):
    """`terms` are pairs of a sign, 1 or -1, and a node."""

    terms: tuple[tuple[int, Node], ...]

    def roll_value(self, next_face: FaceSource, faces: list[int], dropped: list[int]) -> float:
        total = 0
        for sign, term in self.terms:
            total += sign * term.roll_value(next_face, faces, dropped)
        return total

    def compute_bounds(self) -> tuple[float, float]:
        low = high = 0
        for sign, term in self.terms:
            bounds = [sign * bound for bound in term.compute_bounds()]
            low, high = low + min(bounds), high + max(bounds)
        return low, high


class Product(Struct, frozen=True):
    """`rest` are pairs of an operator, `multiply_values` or `divide_values`, and its operand."""

    first: Node
    rest: tuple[tuple[Operator, Node], ...]

    def roll_value(self, next_face: FaceSource, faces: list[int], dropped: list[int]) -> float:
        value = self.first.roll_value(next_face, faces, dropped)
        for operator, operand in self.rest:
            value = operator(value, operand.roll_value(next_face, faces, dropped))
        return value

    def compute_bounds(self) -> tuple[float, float]:
        """Raise `Refused` if the product always divides by zero or can exceed `MAX_NUMBER`."""
        bounds = self.first.compute_bounds()
        is_bounded = True
        for operator, operand in self.rest:
            low, high = operand.compute_bounds()
            may_divide_by_zero = operator is divide_values and low <= 0 <= high and low != high
            is_bounded = is_bounded and not may_divide_by_zero and inf not in (bounds[1], high)
            if is_bounded:
                extremes = [operator(left, right) for left in bounds for right in (low, high)]
                bounds = min(extremes), max(extremes)
        return bounds if is_bounded else (-inf, inf)


def multiply_values(value: float, factor: float) -> float:
    return validate_magnitude(value * factor)


def divide_values(value: float, divisor: float) -> float:
    if not divisor:
        raise Refused("the dice expression divides by zero", "division_by_zero")
    return validate_magnitude(value / divisor)


def validate_magnitude(value: float) -> float:
    if abs(value) > MAX_NUMBER:
        raise create_limit_error("the dice expression's value can be too large", MAX_NUMBER)
    return value
