"""Malformed rosters, and the keys that control what players see and do."""

import random

import pytest

from combatlog import Campaign, Refused
from combatlog.engine.parsing.roster import get_starter_roster_path
from combatlog.rulesets.registry import load_ruleset
from support.errors import expect_error

ILSE_TOML = '[[combatant]]\nname = "Ilse"\nside = "party"\nhp = 31\ninitiative = 15\n'
VIEWER_ROSTERS = {
    "party.csv": (
        "Name,Side,HP,Initiative,Count,Player,Vague\n"
        'Ilse,party,31,15,,"O\'Neil,  Zoe\u0308 J.",\n'
        "Mule,party,8,1,,-,\n"
        "Ogre,foes,50,5,,,\n"
        "Rat,foes,2,4,2, ,FALSE\n"
        "Wisp,foes,9,3,,,yes\n"
    ),
    "party.toml": """
        combatant = [
          { name = "Ilse", side = "party", hp = 31, initiative = 15, player = "O'Neil, Zoë J." },
          { name = "Mule", side = "party", hp = 8, initiative = 1, player = "" },
          { name = "Ogre", side = "foes", hp = 50, initiative = 5 },
          { name = "Rat", side = "foes", hp = 2, initiative = 4, count = 2, vague = false },
          { name = "Wisp", side = "foes", hp = 9, initiative = 3, vague = true },
        ]
    """,
}
PLAYER_NAME = "O'Neil, Zoë J."


@pytest.mark.parametrize("file_name", VIEWER_ROSTERS)
def test_player_and_vague_are_parsed(read_entrants, file_name):
    entrants = read_entrants(VIEWER_ROSTERS[file_name], file_name)
    assert [(e.name, e.player, e.vague, e.exact) for e in entrants] == [
        ("Ilse", PLAYER_NAME, False, False),
        ("Mule", None, False, False),
        ("Ogre", None, False, False),
        ("Rat 1", None, False, True),
        ("Rat 2", None, False, True),
        ("Wisp", None, True, False),
    ]


@pytest.mark.parametrize("file_name", VIEWER_ROSTERS)
def test_player_and_vague_decide_what_a_player_sees_and_does(tmp_path, file_name):
    (path := tmp_path / file_name).write_text(VIEWER_ROSTERS[file_name], "utf-8")
    fight = Campaign().new_fight("ford", "tracker", path).for_viewer(PLAYER_NAME.upper())
    hit_points = {combatant.name: combatant.hp for combatant in fight.status().combatants}
    assert hit_points == {"Ilse": 31, "Mule": 8, "Ogre": None, "Rat 1": 2, "Rat 2": 2, "Wisp": None}
    with expect_error("forbidden"):
        fight.do("mule", "kick", "ogre")
    fight.do("ilse", "stab", "rat 1", damage=1)
    assert fight.status()["Rat 1"].hp == 1


def test_a_numeric_player_id_is_text(read_entrants):
    [ilse] = read_entrants(f"{ILSE_TOML}player = 80351110224678912", "party.toml")
    assert ilse.player == "80351110224678912"


@pytest.mark.parametrize(
    ("content", "code", "parameters"),
    [
        (f"{ILSE_TOML}player = true", "invalid_value", {"key": "player"}),
        (f'{ILSE_TOML}player = ["Ann", "Bo"]', "invalid_value", {"key": "player"}),
        (f'{ILSE_TOML}vague = "sometimes"', "invalid_value", {"key": "vague"}),
        (f"{ILSE_TOML}count = 0", "out_of_range", {"key": "count", "minimum": 1}),
        (ILSE_TOML.replace("15", '"1d"'), "invalid_dice", {"expression": "1d"}),
        (f"{ILSE_TOML}[setings]", "unknown_name", {"name": "setings", "kind": "table"}),
        ("settings = 1", "invalid_value", {"key": "settings"}),
        ("figures = []\n[settings]\nfigures = []", "duplicate_key", {"key": "figures"}),
        ("combatant = [1]", "invalid_value", {"key": "combatant 1"}),
        ("[[combatant]", "invalid_toml", {}),
    ],
)
def test_an_error_keeps_its_code_and_names_the_file(read_entrants, content, code, parameters):
    with expect_error(code, **parameters) as caught:
        read_entrants(content, "party.toml")
    assert "party.toml: " in str(caught.value)


def test_a_missing_file_is_refused(tmp_path):
    with expect_error("cannot_read"):
        Campaign().new_fight("ford", "tracker", tmp_path / "absent.toml")


@pytest.mark.parametrize(
    "value", ["[" * 5_000, "9" * 5_000, "{" + "a." * 50_000 + "a = 1}", "0x" + "f" * 5_000], ids=len
)
@pytest.mark.parametrize("key", ["hp", "name", "conditions"])
def test_an_oversized_value_gets_a_short_message(read_entrants, key, value):
    with pytest.raises(Refused) as caught:
        read_entrants(f"[[combatant]]\n{key} = {value}", "party.toml")
    assert len(str(caught.value)) < 500


CSV_ROSTER = (
    "Name,Side,HP,Initiative,count,conditions,figures.speed,figures,at\n"
    'Ilse,party,31,15,,"prone, blessed",30,"{ size = 2 }",\nGoblin,foes,7,1d20+2,3,[],,a=1,\n'
)
FRAGMENTS = [*",;\t\n\r\"'.=[]{}#-\0é鬼 09", "1e9", "9" * 40, "true", "1979-05-27", "nan", "[[x]]"]


def mutate_text(text, rng):
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(text))
        end = start + rng.choice([0, 0, 1, 3, 20])
        if rng.random() < 0.4 and (equals := text.find("= ", start)) > 0:
            start, end = equals + 2, max(text.find("\n", equals), equals + 2)
        fragments = [*FRAGMENTS, "[[1]]", "{ a = [] }", '""', "-1", text[start - 9 : start]]
        text = text[:start] + rng.choice(fragments) + text[end:]
    return text


def assert_mutations_parse_or_have_codes(read_entrants, text, *arguments):
    rng, codes = random.Random(str(arguments)), []
    for _ in range(250):
        try:
            read_entrants(mutate_text(text, rng), *arguments)
        except Refused as error:
            codes.append(error.code)
    assert 0 < len(codes) < 250
    assert Refused.code not in codes


def test_a_mutated_toml_roster_is_parsed_or_refused(read_entrants, rules):
    text = get_starter_roster_path(load_ruleset(rules)).read_text("utf-8")
    assert_mutations_parse_or_have_codes(read_entrants, text, "party.toml", rules)


def test_a_mutated_csv_roster_is_parsed_or_refused(read_entrants):
    assert_mutations_parse_or_have_codes(read_entrants, CSV_ROSTER, "party.csv")
