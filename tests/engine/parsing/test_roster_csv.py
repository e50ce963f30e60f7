"""Rosters as spreadsheets save them."""

import csv
import tomllib

import pytest

from combatlog.engine.parsing.roster import load_rosters, parse_rosters
from combatlog.events.commands import Entrant
from combatlog.rulesets.registry import load_ruleset
from support.errors import expect_error
from support.random_play import list_rosters

HEADER = "name,side,hp,initiative"
PLAIN = f"{HEADER}\nZoë,party,31,15\n鬼,foes,7,1d20+2\n"
EXPECTED = (
    Entrant("Zoë", "party", {"hp": 31, "initiative": 15}),
    Entrant("鬼", "foes", {"hp": 7, "initiative": "1d20+2"}),
)
EQUIVALENT_FORMS = {
    "plain": PLAIN,
    "semicolons": PLAIN.replace(",", ";"),
    "tabs": PLAIN.replace(",", "\t"),
    "byte-order mark and CRLF": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "sep line": "\ufeffsep=|\r\n" + PLAIN.replace(",", "|"),
    "header case": PLAIN.replace(HEADER, "Name,SIDE,Hp,Initiative"),
    "stray spaces": PLAIN.replace(",", " ,\u00a0 "),
    "empty rows": "\n,,,\n" + PLAIN.replace("\n", "\n,,,\n\n"),
    "empty columns": "".join(f",{line},,\n" for line in PLAIN.splitlines()),
    "title with other marks": "Ambush, at dusk, by the ford\nName;The crypt\n"
    + PLAIN.replace(",", ";"),
    "repeated header": PLAIN.replace("鬼", f"{HEADER}\n鬼"),
    "decimals": PLAIN.replace("31", "31.0"),
    "separate accent": PLAIN.replace("ë", "e\u0308"),
    "dashes and short rows": PLAIN.replace(HEADER, f"{HEADER},ac").replace("15", "15,-"),
    "notes": PLAIN.replace(HEADER, f"{HEADER},Notes,#player").replace("15", '15,"a,\nb",Sam'),
    "comments": PLAIN + "# Ogre,foes,50,3\n#later\n",
}


@pytest.mark.parametrize("form", EQUIVALENT_FORMS)
def test_equivalent_forms_give_the_same_entrants(read_entrants, form):
    assert read_entrants(EQUIVALENT_FORMS[form]) == EXPECTED


@pytest.mark.parametrize("name", ["#Bo", "#1 Fan"])
def test_leading_hash_is_ambiguous_unless_quoted(read_entrants, name):
    with expect_error("ambiguous_value", line=2):
        read_entrants(f"{HEADER}\r\n{name},crowd,1,1")
    assert read_entrants(f'{HEADER}\r\n"{name}",crowd,1,1')[0].name == name


def test_leading_hash_in_an_ignored_column_is_not_ambiguous(read_entrants):
    assert read_entrants(f"#,{HEADER}\n#1,Bo,crowd,1,1")[0].name == "Bo"


@pytest.mark.parametrize(
    ("cell", "expected"), [("+2", "1d20+2"), ("-1", "1d20-1"), ("\u22121", "1d20-1"), ("2", 2)]
)
def test_signed_initiative_is_a_modifier(read_entrants, cell, expected):
    assert read_entrants(f"{HEADER}\nBo,party,9,{cell}")[0].sheet["initiative"] == expected


def test_cells_hold_lists_and_tables_and_columns_may_be_dotted(read_entrants):
    [ilse] = read_entrants(
        "Name;Side;HP;Initiative;Conditions;Figures;Figures.Spell Slots;Current HP;Hidden\n"
        "Ilse;party;31;15;prone, Blessed;speed=30, size=small;3;20;TRUE\n"
    )
    assert ilse.conditions == ("prone", "blessed")
    assert ilse.sheet["figures"] == {"speed": 30, "size": "small", "spell-slots": 3}
    assert (ilse.current_hp, ilse.hidden) == (20, True)


@pytest.mark.parametrize(
    ("content", "code", "parameters"),
    [
        (PLAIN.replace("initiative", "initative"), "unknown_name", {"name": "initative"}),
        (PLAIN.replace("name", "nmae"), "unknown_name", {"name": "nmae"}),
        (PLAIN.replace("31", ""), "missing_key", {"key": "hp"}),
        (PLAIN.replace("31", '"1,200"'), "invalid_value", {"key": "hp", "value": "1,200"}),
        (PLAIN.replace("鬼", ""), "missing_key", {"key": "name", "line": 3}),
        (PLAIN.replace("15", "15,4"), "missing_heading", {"line": 2, "value": "4"}),
        (PLAIN.replace("initiative", "HP"), "duplicate_key", {"key": "HP"}),
        (PLAIN.replace("Zoë", '"Zoë'), "invalid_csv", {"line": 2}),
        ("Abe,party,9,1\n" + PLAIN, "row_above_header", {"line": 1}),
        (PLAIN.removeprefix(HEADER), "missing_header", {}),
        ("", "missing_header", {}),
        (HEADER, "empty_roster", {}),
        (PLAIN + "Zoë,party,1,1", "duplicate_name", {"name": "Zoë"}),
        (PLAIN.encode("cp1252", "replace"), "invalid_encoding", {}),
        (PLAIN.encode("utf-16"), "invalid_encoding", {}),
        (HEADER.encode("utf-16-le"), "invalid_encoding", {}),
    ],
)
def test_an_error_names_the_file_and_the_cause(read_entrants, content, code, parameters):
    with expect_error(code, **parameters) as caught:
        read_entrants(content)
    assert "party.csv: " in str(caught.value)


@pytest.mark.parametrize(
    ("column", "typo", "label"),
    [("initiative", "initative", "Zoë"), ("name", "nmae", "combatant 1")],
)
def test_a_misspelt_column_names_the_combatant_and_a_suggestion(read_entrants, column, typo, label):
    with expect_error("unknown_name") as caught:
        read_entrants(PLAIN.replace(column, typo))
    assert caught.match(rf"party\.csv: {label}: .*did you mean {column}")


@pytest.mark.parametrize("side", ["party.", "Partys"])
def test_a_typo_in_a_side_is_refused(read_entrants, side):
    with expect_error("similar_sides", sides=["party", side]):
        read_entrants(PLAIN.replace("foes", side))


def test_a_workbook_is_refused(read_entrants):
    with expect_error("unsupported_format"):
        read_entrants(b"PK\x03\x04", "party.xlsx")


def test_every_roster_of_every_ruleset_can_be_a_spreadsheet(rules, tmp_path):
    ruleset, sheet = load_ruleset(rules), tmp_path / "roster.csv"
    for roster in list_rosters(rules):
        settings = tomllib.loads(roster.read_text("utf-8"))
        rows = [dict(flatten_to_cells(combatant)) for combatant in settings.pop("combatant")]
        with sheet.open("w", encoding="utf-8-sig", newline="") as file:
            columns = dict.fromkeys(column for row in rows for column in row)
            writer = csv.DictWriter(file, columns, delimiter=";")
            writer.writeheader()
            writer.writerows(rows)
        sources = [sheet, settings] if settings else sheet
        expected = parse_rosters(ruleset, load_rosters(roster), {})
        assert parse_rosters(ruleset, load_rosters(sources), {}) == expected


def flatten_to_cells(value, column=""):
    """Tables become dotted columns, and lists of tables numbered ones."""
    if isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        value = dict(enumerate(value, 1))
    if isinstance(value, dict) and value:
        for key, item in value.items():
            yield from flatten_to_cells(item, f"{column}.{key}".lstrip("."))
    elif isinstance(value, list) and value:
        yield column, ", ".join(map(str, value))
    else:
        yield column, str(value)
