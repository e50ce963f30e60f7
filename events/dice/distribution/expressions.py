"""The distribution of a syntax tree's total."""

from operator import add
from typing import Any

from ..pool import Pool
from ..syntax_tree import Node, Number, Product, Sum, validate_magnitude
from .convolution import MIN_PROBABILITY, Convolver, Probabilities, sum_by_outcome
from .pools import PoolEvaluator


def compute_total_probabilities(tree: Node) -> Probabilities[int]:
    """Return every possible total in ascending order, except after very long explosion chains."""
    values = _evaluate_node(tree, Convolver())
    totals = sum_by_outcome((int(validate_magnitude(value)), p) for value, p in values.items())
    return {total: max(totals[total], MIN_PROBABILITY) for total in sorted(totals)}


def _evaluate_node(node: Node, convolver: Convolver) -> Probabilities[Any]:
    """The outcomes are integers, or floats after a division."""
    match node:
        case Number(value):
            return {value: 1.0}
        case Pool():
            return PoolEvaluator(node, convolver).compute_totals() if node.count else {0: 1.0}
        case Sum(terms):
            sums: Probabilities[Any] = {0: 1.0}
            for sign, term in terms:
                addend = {sign * value: p for value, p in _evaluate_node(term, convolver).items()}
                if all(isinstance(value, int) for value in (*sums, *addend)):
                    sums = convolver.add_integers(sums, addend)
                else:
                    sums = convolver.combine_outcomes(sums, addend, add)
            return sums
        case Product(first, rest):
            products = _evaluate_node(first, convolver)
            for operator, operand in rest:
                operands = _evaluate_node(operand, convolver)
                products = convolver.combine_outcomes(products, operands, operator, 5)
            return products
