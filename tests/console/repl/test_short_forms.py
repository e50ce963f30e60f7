"""What may be left off a line, and what is never guessed."""

import pytest

from combatlog import Campaign
from combatlog.console.repl.tokenizer import split_line
from combatlog.events.commands import Answer, Damage, Do, Note
from console.prompt_support import get_script_error


def get_last_command(run_cli, script):
    run_cli("play", stdin=script)
    with Campaign(run_cli.campaign) as campaign:
        return campaign.fight().steps()[-1].command


@pytest.mark.parametrize(
    ("script", "command"),
    [
        ("fireball goblin", Do(("Ilse",), "fireball", "Goblin")),
        ("dodge", Do(("Ilse",), "dodge")),
        ("next\nstab goblin 2", Do(("Maeve O'Brien",), "stab", "Goblin 2")),
        ("goblin 2 bite maeve o'brien", Do(("Goblin 2",), "bite", "Maeve O'Brien")),
        ("gob flee", Do(("Goblin 1", "Goblin 2"), "flee")),
        ("zap goblin1 damage=2d6\n3,4", Answer(("3,4",))),
        ("damage goblin 2 5", Damage(("Goblin 2",), "5", attribution="inferred")),
        (
            "do ilse hide\nhide lurker\ndamage 'Maeve O'Brien' 1",
            Damage(("Maeve O'Brien",), "1", attribution="inferred"),
        ),
        ("do ilse mend\nmend maeve", Do(("Ilse",), "mend", "Maeve O'Brien")),
    ],
)
def test_a_short_line_is_the_full_command(crypt, script, command):
    assert get_last_command(crypt, script) == command


@pytest.mark.parametrize(
    ("line", "code", "suggestion"),
    [
        ("nxet", "ambiguous_line", "did you mean next?"),
        ("und", "ambiguous_line", "did you mean undo?"),
        ("dmg goblin1 5", "unknown_name", "did you mean damage?"),
        ("ilsa stab goblin1", "unknown_name", "did you mean Ilse?"),
        ("stab goblni1", "unknown_name", "did you mean Goblin 1?"),
        ("ilse", "incomplete_line", "`ilse ACTION TARGET`"),
        ("lur ilse", "ambiguous_line", "`do Ilse lur ilse`"),
        ("7", "no_question", ""),
        ("-7", "no_question", ""),
        ("yes", "no_question", ""),
        ("lur mae", "ambiguous_line", "`do lur mae` or `do Ilse lur mae`"),
        ("damage goblin 2", "ambiguous_name", "Goblin 1 or Goblin 2"),
    ],
)
def test_an_ambiguous_or_misspelt_line_is_refused(crypt, line, code, suggestion):
    error = get_script_error(crypt, line)
    assert error["code"] == code
    assert suggestion in error["message"]
    assert crypt.get_json("status --json")["step"] == 1


def test_the_actor_may_be_left_off_only_when_one_is_awaited(alley):
    assert get_script_error(alley, "chest jimmy")["code"] == "incomplete_line"
    assert get_last_command(alley, "kojak chest jimmy\nhold") == Do(("Jimmy the Hands",), "hold")
    assert get_last_command(alley, "4 52") == Answer(("4", "52"))


def test_a_name_that_is_also_a_command_is_read_the_one_way_that_fits(crypt):
    crypt("add Why side=foes hp=5 initiative=1")
    assert get_last_command(crypt, "why stab ilse") == Do(("Why",), "stab", "Ilse")
    assert "joins" in crypt("play", stdin="why ilse")
    meanings = get_script_error(crypt, "why mae")["parameters"]["meanings"]
    assert meanings == [["combatlog", "why", "mae"], ["do", "why", "mae"]]


@pytest.mark.parametrize(
    "text", ["O'Brien's 'lucky' roll", "wave #2 # of 3", '"Run!" she said', "-2 to hit", "'tis so"]
)
def test_a_note_is_kept_as_typed(crypt, text):
    assert get_last_command(crypt, f"note {text}") == Note(text)


def test_a_note_still_takes_quotes_and_options(crypt):
    assert get_last_command(crypt, 'note "it\'s a trap" --secret -f crypt') == Note(
        "it's a trap", True
    )
    assert get_last_command(crypt, "-f crypt note --secret it's # 1") == Note("it's # 1", True)
    assert "--secret" in get_script_error(crypt, "note a trap --secrte")["message"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r"add --roster C:\games\foes.csv", ["add", "--roster", r"C:\games\foes.csv"]),
        ("add \u201cOld Tom\u201d side='the watch'", ["add", "Old Tom", "side=the watch"]),
        ("why 'O'\"'\"'Brien'", ["why", "O'Brien"]),
        ("why Guard#2 # who?", ["why", "Guard#2"]),
        ("query \"SELECT 'a # b'\"", ["query", "SELECT 'a # b'"]),
    ],
)
def test_words_are_split_at_spaces_outside_quotes(line, words):
    assert split_line(line) == words


def test_an_option_value_is_not_part_of_a_note(crypt):
    assert get_last_command(crypt, "note --request-id r1 it rains --expect 1") == Note("it rains")


def test_a_sharing_game_master_can_name_a_hidden_combatant_only_in_full(crypt):
    assert get_script_error(crypt, "stab lurk", "--player")["code"] == "unknown_name"
    crypt("play --player", stdin="lurker bite ilse damage=3")
    assert crypt.get_hit_points()["Ilse"] == 28
