"""Arithmetic on discrete probability distributions, within a limit on the work."""

from collections.abc import Callable, Iterable
from math import sumprod

from ....common.limits import create_limit_error

type Probabilities[T] = dict[T, float]
"""The probability of each outcome. A partial distribution sums to less than 1."""

# Smaller probabilities are raised to this, so that a product of two never underflows to zero.
MIN_PROBABILITY = 1e-150

# One step is about one dictionary update. `sumprod` does many multiplications in that time.
_MAX_STEPS = 3_000_000
_MULTIPLICATIONS_PER_STEP = 25


class Convolver:
    """Combines independent distributions. Each operation is charged before it runs."""

    def __init__(self) -> None:
        self._step_count = 0

    def charge_steps(self, step_count: int) -> None:
        self._step_count += step_count
        if self._step_count > _MAX_STEPS:
            raise create_limit_error(
                "the distribution of these dice takes too many steps", _MAX_STEPS
            )

    def combine_outcomes[T](
        self,
        left: Probabilities[T],
        right: Probabilities[T],
        operator: Callable[[T, T], T],
        steps_per_pair: int = 2,
    ) -> Probabilities[T]:
        self.charge_steps(10 + len(left) * len(right) * steps_per_pair)
        return sum_by_outcome(
            (operator(a, b), p * q) for a, p in left.items() for b, q in right.items()
        )

    def add_integers(
        self, left: Probabilities[int], right: Probabilities[int]
    ) -> Probabilities[int]:
        """Return the distribution of the sum, by dense convolution if that is cheaper."""
        if not left or not right:
            return {}
        left_range, right_range = (range(min(side), max(side) + 1) for side in (left, right))
        step_count = len(left_range) * len(right_range) // _MULTIPLICATIONS_PER_STEP
        step_count += 5 * (len(left_range) + len(right_range))
        if step_count > len(left) * len(right):
            return self.combine_outcomes(left, right, int.__add__)
        self.charge_steps(step_count)
        signal, kernel = _to_dense(left, left_range), _to_dense(right, reversed(right_range))
        sums: Probabilities[int] = {}
        for shift in range(1 - len(kernel), len(signal)):
            start, stop = max(shift, 0), min(shift + len(kernel), len(signal))
            if probability := sumprod(signal[start:stop], kernel[start - shift : stop - shift]):
                sums[left_range[0] + right_range[-1] + shift] = probability
        return sums


def sum_by_outcome[T](outcomes: Iterable[tuple[T, float]]) -> Probabilities[T]:
    probabilities: Probabilities[T] = {}
    for outcome, probability in outcomes:
        probabilities[outcome] = probabilities.get(outcome, 0.0) + probability
    return probabilities


def _to_dense(sparse: Probabilities[int], values: Iterable[int]) -> list[float]:
    return [max(sparse[value], MIN_PROBABILITY) if value in sparse else 0.0 for value in values]
