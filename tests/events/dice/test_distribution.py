import random
from collections import Counter

import pytest
from icepool import d

from combatlog.events.dice import parse
from combatlog.events.dice.distribution import distribution
from support.errors import expect_error

ICEPOOL_ORACLES = {
    "1d20+5": lambda: d(20) + 5,
    "100d6": lambda: 100 @ d(6),
    "20d6-10d10": lambda: 20 @ d(6) - 10 @ d(10),
    "4d6kh3": lambda: d(6).highest(4, 3),
    "10d10kh3": lambda: d(10).highest(10, 3),
    "20d20kl10": lambda: d(20).lowest(20, 10),
    "30d6pl2": lambda: d(6).highest(30, 28),
    "5d8kh4ph1": lambda: d(8).pool(5)[1:4].sum(),
    "8d6ro<2": lambda: 8 @ d(6).reroll([1], depth=1),
    "4d6rr<3kh3": lambda: d(6).reroll([1, 2], depth="inf").highest(4, 3),
    "8d6mi2ma5": lambda: 8 @ d(6).clip(2, 5),
    "3d6!": lambda: 3 @ d(6).explode(depth=20),
    "2d10e>8": lambda: 2 @ d(10).explode([9, 10], depth=22),
    "2d6*1d4": lambda: (2 @ d(6)) * d(4),
    "8d6/2": lambda: (8 @ d(6)) // 2,
}


def assert_close(probabilities, expected, tolerance):
    for total in {*probabilities, *expected}:
        assert abs(probabilities.get(total, 0) - expected.get(total, 0)) <= tolerance, total


@pytest.mark.parametrize("text", ICEPOOL_ORACLES)
def test_distribution_matches_icepool(text):
    oracle = ICEPOOL_ORACLES[text]()
    actual = distribution(parse(text))
    expected = {total: weight / oracle.denominator() for total, weight in oracle.items()}
    assert_close(actual.chances, expected, 1e-12)
    assert list(actual.chances) == sorted(actual.chances)
    assert actual.mean == pytest.approx(float(oracle.mean()), abs=1e-9)
    if not parse(text).explodes:
        assert (set(actual.chances), actual.left_out) == (set(expected), 0)


def enumerate_rolls(dice, max_faces):
    """Return the probability of each total, and of needing more than `max_faces` faces."""
    probabilities, unfinished = Counter(), 0
    pending = [((), 1.0)]
    while pending:
        faces, probability = pending.pop()
        requested_sides = []

        def get_face(sides, faces=faces, requested_sides=requested_sides):
            requested_sides.append(sides)
            return faces[len(requested_sides) - 1]

        try:
            probabilities[dice.throw(get_face).total] += probability
        except IndexError:
            if len(faces) == max_faces:
                unfinished += probability
            else:
                pending += [
                    ((*faces, n + 1), probability / requested_sides[-1])
                    for n in range(requested_sides[-1])
                ]
    return probabilities, unfinished


def generate_mixed_expressions(count):
    rng = random.Random(2)
    names = "kh1 kh2 kl2 kl0 ph1 pl1 pl5 ro1 ro>2 mi2 mi9 ma2"
    for _ in range(count):
        yield "3d3" + "".join(rng.choices(names.split(), k=rng.randint(1, 4)))


@pytest.mark.parametrize(
    "text",
    [
        *["7", "0d6kh1", "1d6/2+1d6/2-4", "-1d6/1d4*3", "3d4ph1pl1", "4d3kh1kl1", "2d4rr1mi3"],
        *["2d6!kh2", "2d6!pl1", "2d6kh1!", "1d6!mi3", "1d6mi2e2", "1d8!ro1", "2d6kl1!kh1"],
        *generate_mixed_expressions(60),
    ],
)
def test_distribution_matches_exhaustive_enumeration(text):
    expected, unfinished = enumerate_rolls(parse(text), max_faces=10)
    actual = distribution(parse(text)).chances
    assert unfinished < 0.001
    assert_close(actual, expected, unfinished + 1e-12)
    assert unfinished or set(actual) == set(expected)


def test_a_thousand_dice_keep_every_total_and_the_known_moments():
    actual = distribution(parse("1000d6"))
    assert list(actual.chances) == list(range(1000, 6001))
    assert actual.mean == pytest.approx(3500)
    variance = sum(
        (total - 3500) ** 2 * probability for total, probability in actual.chances.items()
    )
    assert variance == pytest.approx(1000 * 35 / 12)


def test_truncated_explosions_are_reported_in_left_out():
    actual = distribution(parse("3d6!"))
    assert 0 < actual.left_out < 1e-12
    assert sum(actual.chances.values()) + actual.left_out == pytest.approx(1, abs=1e-15)


@pytest.mark.parametrize(
    "text", ["1d1000000000", "1000d1000", "1000d100kh500", "1d1000e>1", "50d20!pl1"]
)
def test_distribution_over_the_step_limit_is_refused(text):
    dice = parse(text)
    with expect_error("limit_exceeded", limit=3_000_000):
        distribution(dice)


def test_possible_division_by_zero_is_refused():
    dice = parse("6/(1d6-3)")
    with expect_error("division_by_zero"):
        distribution(dice)
