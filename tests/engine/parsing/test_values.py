"""Conversion of input text to field types."""

from typing import Annotated, Literal

import pytest
from msgspec import Meta

from combatlog.engine.parsing.values import ValueParser
from combatlog.rulesets.introspection import get_fields
from combatlog.rulesets.state import Record
from support.errors import expect_error


class Weapon(Record):
    name: str
    reach: Annotated[int, Meta(ge=1, le=5)] = 1


class Equipment(Record):
    die: Literal[-1, 6, 12] = 6
    is_drawn: bool = False
    square: tuple[int, int] = (0, 0)
    weapons: tuple[Weapon, ...] = ()
    slots: dict[str, Weapon] = {}


def parse_equipment(cells):
    return ValueParser("stat").parse_fields(get_fields(Equipment), cells)


@pytest.mark.parametrize(("text", "expected"), [("12", 12), ("\u22121", -1), ("\u20131", -1)])
def test_integer_option_is_parsed(text, expected):
    assert parse_equipment({"die": text}) == {"die": expected}


@pytest.mark.parametrize(
    "cells",
    [
        {"weapons": '[{name = "axe"}, {name = "pike", reach = 3}]'},
        {"weapons.10": "name=pike, reach=3", "weapons.2": "name=axe"},
        {"Weapons.1.Name": "axe", "weapons.2.name": "pike", "weapons.2.reach": "3"},
    ],
)
def test_a_list_of_tables_is_one_cell_or_numbered_columns(cells):
    assert parse_equipment(cells) == {"weapons": [{"name": "axe"}, {"name": "pike", "reach": 3}]}


def test_a_nested_table_has_a_key_with_two_dots():
    assert parse_equipment({"slots.back.name": "bow"}) == {"slots": {"back": {"name": "bow"}}}


@pytest.mark.parametrize(
    ("cells", "code", "key"),
    [
        pytest.param({"die": "1"}, "invalid_value", "die", id="1 is no prefix of 12"),
        ({"is_drawn": "maybe"}, "invalid_value", "is_drawn"),
        ({"square": "1,2,3"}, "invalid_value", "square"),
        ({"slots": "bow"}, "invalid_value", "slots"),
        ({"weapons.1.name": True}, "invalid_value", "weapons.name"),
        ({"weapons": "name=axe, reach=0"}, "out_of_range", "weapons.reach"),
        ({"weapons": "name=axe, reach=6"}, "out_of_range", "weapons.reach"),
        ({"weapons": "reach=2"}, "missing_key", "weapons.name"),
        ({"weapons": "name=axe, reach-=1"}, "invalid_operator", "reach"),
        ({"weapons": "name=axe, name=bow"}, "duplicate_key", "weapons.name"),
        ({"die": "6", "Die": "6"}, "duplicate_key", "die"),
        ({"slots": "{a = {name = 'bow'}}", "slots.A": "name=axe"}, "duplicate_key", "slots.A"),
        ({"weapons": "[{name = 'axe'"}, "invalid_toml", None),
    ],
)
def test_invalid_input_is_refused_with_its_key(cells, code, key):
    with expect_error(code, key=key):
        parse_equipment(cells)
