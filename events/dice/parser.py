"""Parses dice notation into a syntax tree, and produces its canonical text."""

import re

from msgspec import Struct

from ...common.errors import Refused
from ...common.limits import (
    CONTROL_CHARACTERS,
    MAX_DICE_PER_ROLL,
    MAX_EXPRESSION_NESTING,
    create_limit_error,
    validate_number,
)
from .pool import Clamp, Explode, Operation, Pool, Rank, Reroll, Selector, create_dice_limit_error
from .syntax_tree import Node, Number, Operator, Product, Sum, divide_values, multiply_values

_TOKEN = r"\[[^\]]*\]|[0-9]+|[rR][oOrR]|[mM][iIaA]|\S"
_END = ""


class Term(Struct, frozen=True):
    """An operand of a sum, with its canonical `text`."""

    sign: int
    node: Node
    text: str


class Parser:
    """A recursive descent parser. `_tokens` is a stack, with the next token last."""

    def __init__(self, text: str) -> None:
        self.pools: list[Pool] = []
        self.has_division = False
        self._text = text
        tokens: list[str] = re.findall(_TOKEN, text)
        self._tokens = [_END, *map(_normalize_token, reversed(tokens))]
        self._canonical_tokens: list[str] = []
        self._depth = 0

    def parse_expression(self) -> list[Term]:
        """Return the terms of the outermost sum."""
        terms = self._parse_terms()
        if self._tokens[-1] != _END:
            expected = "+, -, *, / or, after dice, kh, kl, ph, pl, ro, rr, e, mi or ma"
            raise self._create_token_error(expected)
        if sum(pool.count for pool in self.pools) > MAX_DICE_PER_ROLL:
            raise create_dice_limit_error()
        return terms

    def _parse_terms(self) -> list[Term]:
        terms: list[Term] = []
        while not terms or self._tokens[-1] in ("+", "-"):
            start = len(self._canonical_tokens)
            sign = self._parse_sign()
            node = self._parse_product()
            terms.append(Term(sign, node, "".join(self._canonical_tokens[start:])))
        return terms

    def _parse_sign(self) -> int:
        sign = 1
        while symbol := self._accept_token("+", "-"):
            sign = -sign if symbol == "-" else sign
        return sign

    def _parse_product(self) -> Node:
        first = self._parse_operand()
        rest: list[tuple[Operator, Node]] = []
        while symbol := self._accept_token("*", "/"):
            self.has_division |= symbol == "/"
            sign = self._parse_sign()
            operand = self._parse_operand()
            operator = divide_values if symbol == "/" else multiply_values
            rest.append((operator, operand if sign == 1 else Sum(((sign, operand),))))
        return Product(first, tuple(rest)) if rest else first

    def _parse_operand(self) -> Node:
        node: Node
        if self._accept_token("("):
            node = self._parse_parentheses()
        else:
            if self._tokens[-1] == "d":
                self._tokens.append("1")
            number = self._parse_number("a number or dice, such as 2d6")
            node = self._parse_pool(number) if self._accept_token("d") else Number(number)
        while self._tokens[-1].startswith("["):
            self._parse_label()
        return node

    def _parse_parentheses(self) -> Node:
        self._depth += 1
        if self._depth > MAX_EXPRESSION_NESTING:
            raise create_limit_error("parentheses nest too deeply", MAX_EXPRESSION_NESTING)
        node = build_sum(self._parse_terms())
        if not self._accept_token(")"):
            raise self._create_token_error("')'")
        self._depth -= 1
        return node

    def _parse_label(self) -> None:
        label = self._tokens[-1]
        if not label.endswith("]"):
            raise self._create_error("a label has no closing ']'")
        if CONTROL_CHARACTERS.search(label):
            raise self._create_error("a label has a control character", "invalid_text")
        self._accept_token(label)

    def _parse_pool(self, count: int) -> Pool:
        if self._tokens[-1] == "%":
            self._tokens[-1] = "100"
        sides = self._parse_number("the number of sides")
        if not sides:
            raise self._create_error("a die needs at least one side", "out_of_range")
        operations: list[Operation] = []
        while operation := self._parse_operation(sides):
            if operations and (merged := _merge_operations(operations[-1], operation)):
                operations[-1] = operation = merged
            else:
                operations.append(operation)
            if _is_endless(operation, sides):
                verb = "explode" if isinstance(operation, Explode) else "be rerolled"
                raise self._create_error(f"every face of a d{sides} would {verb}", "endless_dice")
        self.pools.append(Pool(count, sides, tuple(operations)))
        return self.pools[-1]

    def _parse_operation(self, sides: int) -> Operation | None:
        if self._tokens[-1] == "e" and not _starts_selector(self._tokens[-2]):
            self._tokens[-1] = "!"
        match name := self._accept_token("k", "p", "ro", "rr", "e", "!", "mi", "ma"):
            case "k" | "p":
                return self._parse_rank(name)
            case "ro" | "rr":
                return Reroll(self._parse_selector(), once=name == "ro")
            case "e":
                return Explode(self._parse_selector())
            case "!":
                # Dice rollers disagree on the meaning of !! and !>4.
                if self._tokens[-1] in ("!", "e") or _starts_selector(self._tokens[-1]):
                    reason = "! explodes only the highest face: select faces with e5 or e>4"
                    raise self._create_error(reason, "ambiguous_value")
                return Explode(Selector(equal=frozenset([sides])))
            case "mi" | "ma":
                return Clamp(self._parse_number(f"a number after {name}"), is_minimum=name == "mi")
            case _:
                return None

    def _parse_rank(self, name: str) -> Rank:
        if not (end := self._accept_token("h", "l")):
            raise self._create_token_error(f"{name}h (highest) or {name}l (lowest)")
        if not _is_number(self._tokens[-1]):
            self._tokens.append("1")
        count = self._parse_number("a number of dice")
        return Rank(name == "k", count if end == "h" else 0, count if end == "l" else 0)

    def _parse_selector(self) -> Selector:
        comparison = self._accept_token("<", ">")
        number = self._parse_number("a face, as in 1, <3 or >4")
        if not comparison:
            return Selector(equal=frozenset([number]))
        return Selector(below=number) if comparison == "<" else Selector(above=number)

    def _parse_number(self, expected: str) -> int:
        if not _is_number(self._tokens[-1]):
            raise self._create_token_error(expected)
        number = validate_number(int(self._tokens.pop()), "a number in the dice expression")
        self._canonical_tokens.append(str(number))
        return number

    def _accept_token(self, *tokens: str) -> str | None:
        if self._tokens[-1] not in tokens:
            return None
        self._canonical_tokens.append(self._tokens.pop())
        return self._canonical_tokens[-1]

    def _create_token_error(self, expected: str) -> Refused:
        actual = "the end" if self._tokens[-1] == _END else repr(self._tokens[-1])
        return self._create_error(f"found {actual} but expected {expected}")

    def _create_error(self, reason: str, code: str = "invalid_dice") -> Refused:
        message = f"cannot roll {self._text!r}: {reason}"
        return Refused(message, code, expression=self._text, token=self._tokens[-1])


def build_sum(terms: list[Term]) -> Node:
    if len(terms) == 1 and terms[0].sign == 1:
        return terms[0].node
    return Sum(tuple((term.sign, term.node) for term in terms))


def _normalize_token(token: str) -> str:
    return token if token.startswith("[") else token.lower()


def _is_number(token: str) -> bool:
    return token.isascii() and token.isdigit()


def _starts_selector(token: str) -> bool:
    return token in ("<", ">") or _is_number(token)


def _merge_operations(first: Operation, second: Operation) -> Operation | None:
    """Merge adjacent operations of one type: ro1ro2 rerolls ones and twos, once."""
    match first, second:
        case Rank(keep, highest, lowest), Rank() as rank if keep == rank.keep:
            return Rank(keep, max(highest, rank.highest), max(lowest, rank.lowest))
        case Reroll(selector, once), Reroll() as reroll if once == reroll.once:
            return Reroll(selector.merge_with(reroll.selector), once)
        case Explode(selector), Explode(other):
            return Explode(selector.merge_with(other))
        case _:
            return None


def _is_endless(operation: Operation, sides: int) -> bool:
    match operation:
        case Explode(selector) | Reroll(selector, once=False):
            return selector.matches_every_face(sides)
        case _:
            return False
