import pickle
import random
import subprocess
import sys

import d20
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from combatlog.common.errors import Refused
from combatlog.events.dice import RollResult, describe_faces, keyed_faces, parse
from support.errors import expect_error


@pytest.mark.parametrize(
    ("input_text", "canonical"),
    [
        ("d20", "1d20"),
        ("D%", "1d100"),
        (" + 4 D 06 KH 3 ", "4d6kh3"),
        ("2d20kl", "2d20kl1"),
        ("3d6e + 1", "3d6!+1"),
        ("3d6 E >4", "3d6e>4"),
        ("2D10 Ro < 2 MI 2", "2d10ro<2mi2"),
        ("-(d4 + 1) * -2 [Cold Iron]", "-(1d4+1)*-2[Cold Iron]"),
    ],
)
def test_any_case_and_spacing_has_one_canonical_text(input_text, canonical):
    assert parse(input_text).text == canonical
    assert parse(input_text) == parse(canonical)


@pytest.mark.parametrize(
    ("text", "bare", "constants"),
    [
        ("1d8+2", "1d8", {"flat": 2}),
        ("1d20+5[bless]-1", "1d20", {"bless": 5, "flat": -1}),
        ("2+1d6[fire]+1d4+-3", "1d6[fire]+1d4", {"flat": -1}),
        ("10-1d4", "-1d4", {"flat": 10}),
        ("(1d8+2)*2+1[ keen  edge ]", "(1d8+2)*2", {"keen edge": 1}),
        ("1d6/2-2", "1d6/2-2", {}),
        ("5", "5", {}),
        ("5+3", "5+3", {}),
    ],
)
def test_constants_are_split_from_the_dice(text, bare, constants):
    assert (parse(text).bare.text, parse(text).constants) == (bare, constants)


def test_only_an_expression_with_dice_is_random():
    assert [parse(text).random for text in ("1d4", "2*3", "0d6")] == [True, False, False]


def test_a_cached_expression_is_immutable_and_picklable():
    dice = parse("1d8+2")
    dice.constants["flat"] = 9
    with pytest.raises(AttributeError):
        dice.text = "1d4"
    copy = pickle.loads(pickle.dumps(dice))
    assert {copy} == {dice}
    assert copy.constants == {"flat": 2}


@pytest.mark.parametrize(
    ("text", "token"),
    [
        ("", ""),
        ("1 2", "2"),
        ("1d2 0", "0"),
        ("1d6 d6", "d"),
        ("1.5", "."),
        ("1d\u0666", "\u0666"),
        ("(1d6", ""),
        ("1d6[fire", "["),
        ("4d6k3", "3"),
        ("1d6ro", ""),
    ],
)
def test_syntax_error_names_the_unexpected_token(text, token):
    with expect_error("invalid_dice", expression=text, token=token):
        parse(text)


@pytest.mark.parametrize(
    ("text", "code", "limit"),
    [
        ("1d6[\x1b]", "invalid_text", None),
        ("1d6[\ud800]", "invalid_text", None),
        ("1d6!!", "ambiguous_value", None),
        ("1d6!>4", "ambiguous_value", None),
        ("d1!", "endless_dice", None),
        ("1d6e<4e>3", "endless_dice", None),
        ("1d6rr<7", "endless_dice", None),
        ("1d3rr1rr2rr3", "endless_dice", None),
        ("6d0", "out_of_range", None),
        ("1d6/0", "division_by_zero", None),
        ("1d6/(2-2)", "division_by_zero", None),
        ("1001d6", "limit_exceeded", 1000),
        ("600d6+401d4", "limit_exceeded", 1000),
        ("1d1000000001", "limit_exceeded", 10**9),
        ("1000d1000000000", "limit_exceeded", 10**9),
        ("1d100000*1d100000", "limit_exceeded", 10**9),
        ("(" * 21 + "1" + ")" * 21, "limit_exceeded", 20),
        ("1+" * 250 + "1", "limit_exceeded", 500),
        ("d6+" * 150 + "1", "limit_exceeded", 500),
    ],
)
def test_an_expression_that_cannot_be_rolled_is_refused(text, code, limit):
    with expect_error(code, limit=limit):
        parse(text)


@pytest.mark.parametrize(
    ("text", "face", "code", "limit"),
    [
        ("1d6!", 6, "limit_exceeded", 1000),
        ("1d6rr1", 1, "limit_exceeded", 1000),
        ("1d6ro1+999d4", 1, "limit_exceeded", 1000),
        ("6/(1d6-3)", 3, "division_by_zero", None),
        ("1000000000/(1d6-3)*2", 4, "limit_exceeded", 10**9),
    ],
)
def test_a_roll_that_exceeds_a_limit_is_refused(text, face, code, limit):
    dice = parse(text)
    with expect_error(code, limit=limit):
        dice.throw(lambda sides: face)


def test_expressions_at_the_limits_roll():
    assert parse("1000d6").throw(lambda sides: 6).total == 6000
    assert parse("-(" * 20 + "1d6" + ")" * 20).from_faces([4]).total == 4
    assert parse("-" * 499 + "1").from_faces([]).total == -1


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("2d10ro<2", RollResult(10, (9, 1, 1), (1,))),
        ("2d6rr1", RollResult(9, (1, 1, 1, 4, 5), (0, 1, 2))),
        ("4d6kh3", RollResult(12, (3, 3, 6, 3), (3,))),
        ("2d6!", RollResult(21, (6, 6, 6, 1, 2))),
        ("3d6mi2ma5", RollResult(10, (1, 6, 3))),
        ("1d8+2d4pl1", RollResult(11, (7, 1, 4), (1,), (8, 4, 4))),
        ("1d6/2+1d6/2", RollResult(3, (3, 3))),
        ("-1d6/2", RollResult(-2, (5,))),
    ],
)
def test_a_result_has_every_face_and_the_dropped_indexes(text, result):
    assert parse(text).from_faces(result.faces) == result


def test_dropped_faces_are_struck_through():
    assert describe_faces((9, 1, 1), (1,)) == "9, ~1~, 1"


def generate_expression(rng, depth=2):
    selector = rng.random()
    if depth and selector < 0.5:
        left, right = generate_expression(rng, depth - 1), generate_expression(rng, depth - 1)
        return rng.choice(["{}{}{}", "({}{}{})", "-{} {} {}"]).format(
            left, rng.choice("++--*/"), right
        )
    if selector < 0.65:
        return f"{rng.randint(1, 9)}{rng.choice(['', '[luck]'])}"
    names = ["kh", "kl", "ph", "pl", "ro", "ro<", "ro>", "rr", "rr<", "e", "e>", "mi", "ma"]
    operations = (f"{rng.choice(names)}{rng.randint(0, 4)}" for _ in range(rng.randint(0, 3)))
    return f"{rng.randint(0, 5)}d{rng.choice([4, 6, 10])}{''.join(operations)}"


def test_totals_agree_with_the_d20_package_on_the_same_faces(monkeypatch):
    # d20 rerolls several dice in the order of their hashes. combatlog rerolls left to right.
    def reroll_dice_once(operator, dice):
        selected_dice = operator.select(dice)
        for die in filter(selected_dice.__contains__, dice.values):
            die.reroll()

    def reroll_dice(operator, dice):
        while operator.select(dice):
            reroll_dice_once(operator, dice)

    monkeypatch.setattr(d20.SetOperator, "reroll_once", reroll_dice_once)
    monkeypatch.setattr(d20.SetOperator, "reroll", reroll_dice)
    scripted_faces = []
    monkeypatch.setattr("d20.expression.random.randrange", lambda sides: scripted_faces.pop(0) - 1)
    rng = random.Random(1)
    compared_count = 0
    for draw in range(2000):
        text = generate_expression(rng)
        try:
            dice = parse(text)
            result = dice.throw(keyed_faces("oracle", "", "", draw))
        except Refused:
            continue
        scripted_faces[:] = result.faces
        assert (d20.roll(text).total, scripted_faces) == (result.total, []), text
        bare_total = dice.bare.from_faces(result.faces).total
        assert bare_total + sum(dice.constants.values()) == result.total, text
        assert not dice.bare.constants
        low, high = dice.tree.compute_bounds()
        assert low - 1 < result.total < high + 1, text
        compared_count += 1
    assert compared_count > 1500


FRAGMENTS = "0 1 2 6 999 1000000000 d d6 2D% + - * / ( ) kh pl ro rr e ! mi ma < > [x] [ ]".split()  # noqa: SIM905


@settings(derandomize=True, database=None, deadline=None, max_examples=1000)
@given(st.text(max_size=20) | st.lists(st.sampled_from([*FRAGMENTS, " "]), max_size=9).map("".join))
def test_any_text_gives_a_result_or_a_refusal_of_one_line(text):
    for expression in (text, f"2d6{text}"):
        try:
            dice = parse(expression)
            result = dice.throw(keyed_faces("fuzz", "", "", 0))
        except Refused as refusal:
            assert str(refusal).isprintable()  # noqa: PT017
        else:
            assert parse(dice.text).text == dice.text
            assert parse(dice.text).from_faces(result.faces) == result


def test_importing_dice_loads_nothing_heavy():
    code = "import sys, combatlog.events.dice; print(*sys.modules)"
    loaded_modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {
        "dataclasses",
        "fractions",
        "random",
        "combatlog.events.dice.distribution.convolution",
    } & set(loaded_modules)
