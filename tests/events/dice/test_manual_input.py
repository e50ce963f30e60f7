import pytest

from combatlog.events.dice import RollResult, parse
from support.errors import expect_error


@pytest.mark.parametrize(
    ("text", "input_text", "expected"),
    [
        ("2d6", "5,6", RollResult(11, (5, 6))),
        ("2d6", " 5 6 ", RollResult(11, (5, 6))),
        ("2d6+1", "5 , 6", RollResult(12, (5, 6))),
        ("1d20+5", "12", RollResult(17, (12,))),
        ("d%", "00", RollResult(100, (100,))),
        ("2d%", "07,00", RollResult(107, (7, 100))),
        ("1d6!", "6,2", RollResult(8, (6, 2))),
        ("1d6!", "8", RollResult(8)),
        ("1d6!", "601", RollResult(601)),
        ("2d10", "20", RollResult(20)),
        ("2d20kh1", "17", RollResult(17)),
        ("1d4-1d6", "-5", RollResult(-5)),
        ("1000d6ro1mi2", "2000", RollResult(2000)),
        ("999d1000kh500", "300000", RollResult(300000)),
        ("5", "5", RollResult(5)),
    ],
)
def test_input_is_parsed_as_faces_or_a_total(text, input_text, expected):
    assert parse(text).read(input_text) == expected


@pytest.mark.parametrize(
    ("text", "input_text", "code", "parameters"),
    [
        ("1d20", "21", "invalid_face", {"sides": 20, "face": 21}),
        ("1d20+5", "23", "invalid_face", {"sides": 20, "face": 23}),
        ("1d10", "0", "invalid_face", {"sides": 10, "face": 0}),
        ("1d8+1d4", "4,8", "invalid_face", {"sides": 4, "face": 8}),
        ("1d6!+2", "9", "invalid_face", {"sides": 6, "face": 9}),
        ("20d6", "00", "impossible_total", {"total": 0, "nearest": 20}),
        ("2d10", "21", "impossible_total", {"nearest": 20}),
        ("2d10", "1", "impossible_total", {"nearest": 2}),
        ("2d6*5", "21", "impossible_total", {"nearest": 20}),
        ("2d6rr1", "3", "impossible_total", {"nearest": 4}),
        ("999d1000kh500", "499", "impossible_total", {"nearest": 500}),
        ("1d6!", "12", "impossible_total", {"total": 12}),
        ("1d6!", "6", "missing_face", {"sides": 6}),
        ("2d10ro<2", "9,1", "missing_face", {"sides": 10}),
        ("3d6", "1,2", "wrong_face_count", {"expected": 3, "actual": 2}),
        ("1d6", "1,2", "wrong_face_count", {"expected": 1, "actual": 2}),
        ("2d6", "", "invalid_value", {}),
        ("2d6", "5,,6", "invalid_value", {}),
        ("2d6", "1_0", "invalid_value", {}),
        ("2d6", "5.5", "invalid_value", {}),
        pytest.param("2d6", "9" * 5000, "invalid_value", {}, id="a very long number"),
    ],
)
def test_impossible_input_is_refused(text, input_text, code, parameters):
    with expect_error(code, **parameters):
        parse(text).read(input_text)


@pytest.mark.parametrize("text", ["2d6", "1d6!"])
def test_a_total_is_refused_where_the_rule_reads_faces(text):
    with expect_error("faces_required"):
        parse(text).read("8", faces_needed=True)


def test_one_die_needs_only_one_number_where_the_rule_reads_faces():
    assert parse("1d20").read("20", faces_needed=True) == RollResult(20, (20,))
