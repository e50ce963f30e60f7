"""The distribution of one pool's total, without enumerating every combination of faces."""

from collections.abc import Callable, Sequence
from functools import cache, reduce
from math import exp, fsum, lgamma, log

from ..pool import Clamp, Explode, Operation, Pool, Rank, Reroll, Selector
from .convolution import Convolver, Probabilities, sum_by_outcome

type Multiset = tuple[int, ...]
"""The values of the kept dice, in ascending order."""
type Die = Probabilities[int]
type Multisets = Probabilities[Multiset]
type Join[T] = Callable[[Probabilities[T], Probabilities[T]], Probabilities[T]]

# An explosion chain is truncated once its probability of continuing is no more than this.
_EXPLOSION_CUTOFF = 1e-13


class PoolEvaluator:
    """Only a `Rank` compares dice. Every other operation acts on each die independently."""

    def __init__(self, pool: Pool, convolver: Convolver) -> None:
        convolver.charge_steps(10 * pool.sides)
        self._count = pool.count
        self._convolver = convolver
        self._die = dict.fromkeys(range(1, pool.sides + 1), 1 / pool.sides)
        self._ranks: list[Rank] = []
        # The operations before the first rank, and then those after each rank.
        self._segments: list[list[Operation]] = [[]]
        for operation in pool.operations:
            if isinstance(operation, Rank):
                self._ranks.append(operation)
                self._segments.append([])
            else:
                self._segments[-1].append(operation)

    def compute_totals(self) -> Probabilities[int]:
        add = self._convolver.add_integers
        match self._ranks, self._segments:
            case [], [segment]:
                return self._sum_all_dice(self._apply_operations(self._die, segment, int, add))
            case [rank], [segment, []] if _is_one_sided(rank) and Explode not in map(type, segment):
                die = self._apply_operations(self._die, segment, int, add)
                return self._sum_kept_dice(die, rank)
            case _:
                return self._enumerate_multisets()

    def _sum_all_dice(self, die: Die) -> Probabilities[int]:
        """Convolve by repeated squaring."""
        totals = die
        for bit in f"{self._count:b}"[1:]:
            totals = self._convolver.add_integers(totals, totals)
            if bit == "1":
                totals = self._convolver.add_integers(totals, die)
        return totals

    def _sum_kept_dice(self, die: Die, rank: Rank) -> Probabilities[int]:
        """Assign the values to dice, starting from the kept end, until enough dice are kept."""
        if not (keep_count := rank.count_kept(self._count)):
            return {0: 1.0}
        values = sorted(die, reverse=bool(rank.highest) == rank.keep)
        tail_probabilities: Probabilities[int] = {}
        cumulative = 0.0
        for value in reversed(values):
            tail_probabilities[value] = cumulative = cumulative + die[value]

        # The distribution of the sum, by the number of dice assigned so far.
        sums_by_count: list[Probabilities[int]] = [{0: 1.0}, *({} for _ in range(keep_count))]
        for value in values:
            for assigned in reversed(range(keep_count)):
                sums, sums_by_count[assigned] = sums_by_count[assigned], {}
                if not sums:
                    continue
                unassigned, needed = self._count - assigned, keep_count - assigned
                self._convolver.charge_steps(5 * unassigned + len(sums) * (needed + 1))
                matches = _compute_binomial(unassigned, die[value] / tail_probabilities[value])
                for count, p in sum_by_outcome((min(n, needed), p) for n, p in matches).items():
                    next_sums = sums_by_count[assigned + count]
                    for total, q in sums.items():
                        next_total = total + count * value
                        next_sums[next_total] = next_sums.get(next_total, 0.0) + q * p
        return sums_by_count[keep_count]

    def _enumerate_multisets(self) -> Probabilities[int]:
        """The general method: slower, but correct for operations in any order."""
        first, merge = self._ranks[0], self._merge_multisets

        def prune_dice(multisets: Multisets) -> Multisets:
            # A die that is not among the best so far will never be kept.
            can_prune = first.keep and _is_one_sided(first)
            return self._apply_rank(multisets, first) if can_prune else multisets

        die = prune_dice(self._apply_operations(self._die, self._segments[0], _to_multiset, merge))
        multisets = die
        for _ in range(self._count - 1):
            multisets = prune_dice(merge(multisets, die))
        for rank, segment in zip(self._ranks[:-1], self._segments[1:-1], strict=True):
            multisets = self._apply_rank(multisets, rank)
            multisets = self._map_dice(multisets, segment, _to_multiset, merge, ())
        multisets = self._apply_rank(multisets, self._ranks[-1])
        if not self._segments[-1]:
            return sum_by_outcome((sum(values), p) for values, p in multisets.items())
        return self._map_dice(multisets, self._segments[-1], int, self._convolver.add_integers, 0)

    def _merge_multisets(self, left: Multisets, right: Multisets) -> Multisets:
        size = max(map(len, left), default=0) + max(map(len, right), default=0)
        return self._convolver.combine_outcomes(
            left, right, lambda a, b: tuple(sorted(a + b)), 4 + size // 4
        )

    def _apply_rank(self, multisets: Multisets, rank: Rank) -> Multisets:
        self._convolver.charge_steps(sum(12 + len(values) for values in multisets))
        return sum_by_outcome(
            (tuple(values[index] for index in sorted(rank.select_kept_indexes(values))), p)
            for values, p in multisets.items()
        )

    def _map_dice[T](
        self,
        multisets: Multisets,
        operations: Sequence[Operation],
        to_outcome: Callable[[int], T],
        join: Join[T],
        identity: T,
    ) -> Probabilities[T]:
        """Apply `operations` to every die of each multiset, and `join` the results."""

        @cache
        def map_value(value: int) -> Probabilities[T]:
            return self._apply_operations({value: 1.0}, operations, to_outcome, join)

        return sum_by_outcome(
            outcome
            for values, p in multisets.items()
            for outcome in reduce(join, map(map_value, values), {identity: p}).items()
        )

    def _apply_operations[T](
        self,
        die: Die,
        operations: Sequence[Operation],
        to_outcome: Callable[[int], T],
        join: Join[T],
    ) -> Probabilities[T]:
        """Return the distribution of `die` with any dice that it adds, as sums or multisets."""
        self._convolver.charge_steps(20 + 3 * len(die))
        if not operations or not die:
            return {to_outcome(value): p for value, p in die.items()}

        def apply_rest(values: Die) -> Probabilities[T]:
            return self._apply_operations(values, operations[1:], to_outcome, join)

        operation = operations[0]
        if isinstance(operation, Clamp):
            return apply_rest(sum_by_outcome((operation.clamp_value(v), p) for v, p in die.items()))
        assert not isinstance(operation, Rank)
        matching, others = _partition_die(die, operation.selector)
        if not matching:
            return apply_rest(die)
        self._convolver.charge_steps(3 * len(self._die))
        repeating_faces, final_faces = _partition_die(self._die, operation.selector)
        if isinstance(operation, Reroll):
            faces = self._die if operation.once else final_faces
            rerolled = dict.fromkeys(faces, fsum(matching.values()) / len(faces))
            return apply_rest(sum_by_outcome([*others.items(), *rerolled.items()]))

        final, repeating = apply_rest(final_faces), apply_rest(repeating_faces)
        outcomes = list(apply_rest(others).items())
        chains = apply_rest(matching)
        while chains:
            outcomes += join(chains, final).items()
            chains = join(chains, repeating) if fsum(chains.values()) > _EXPLOSION_CUTOFF else {}
        return sum_by_outcome(outcomes)


def _to_multiset(value: int) -> Multiset:
    return (value,)


def _is_one_sided(rank: Rank) -> bool:
    return not (rank.highest and rank.lowest)


def _partition_die(die: Die, selector: Selector) -> tuple[Die, Die]:
    matching = {value: p for value, p in die.items() if selector.matches_value(value)}
    return matching, {value: p for value, p in die.items() if value not in matching}


def _compute_binomial(trial_count: int, p: float) -> list[tuple[int, float]]:
    """Return each number of successes with its probability. Logarithms prevent overflow."""
    if not 0 < p < 1:
        return [(trial_count if p >= 1 else 0, 1.0)]
    n, log_p, log_q, log_factorial = trial_count, log(p), log(1 - p), lgamma(trial_count + 1)
    return [
        (k, exp(log_factorial - lgamma(k + 1) - lgamma(n - k + 1) + k * log_p + (n - k) * log_q))
        for k in range(n + 1)
    ]
