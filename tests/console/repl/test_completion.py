"""The shell and the prompt offer the same words."""

import re

import pytest

from console.prompt_support import complete_at_prompt

VISIBLE_NAMES = ["Ilse", "Maeve-O'Brien", "Goblin-1", "Goblin-2"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("do g", ["Goblin-1", "Goblin-2", "Goblin"]),
        ("do ilse a", ["attack"]),
        ("do ilse zap m", ["Maeve-O'Brien"]),
        ("do ilse zap goblin damage=3 ", ["heal=", "outcome="]),
        ("do ilse zap goblin outcome=c", ["outcome=critical"]),
        ("damage ilse,lu", ["ilse,Lurker"]),
        ("damage --player ", VISIBLE_NAMES),
        ("heal ilse 3 --by l", ["Lurker"]),
        ("heal ilse 3 --t", ["--temp"]),
        ("set ilse m", ["max-hp="]),
        ("add Dan side=f", ["side=foes"]),
        ("effect ilse un", ["unconscious"]),
        ("amend 2 damage i", ["Ilse"]),
        ("odds ilse attack m", ["Maeve-O'Brien"]),
        ("-f c", ["crypt"]),
        ("new x --rules tr", ["tracker"]),
        ("new x --dice t", ["table"]),
        ("stats ki", ["kills"]),
    ],
)
def test_both_complete_a_command_alike(crypt, text, expected):
    assert complete_at_prompt(crypt, text) == expected
    assert crypt.list_completions(text) == expected


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_other_shells_complete_too(crypt, shell):
    assert crypt.list_completions("why i", shell) == ["Ilse"]


def test_bash_completes_a_value_although_it_splits_the_word(crypt):
    assert crypt.list_completions("do ilse zap goblin outcome = c") == ["critical"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a", ["attack", "answer", "add", "amend", "actions", "audit"]),
        ("il", ["Ilse"]),
        ("ilse a", ["attack"]),
        ("fireball lu", ["Lurker"]),
        ("help und", ["undo"]),
    ],
)
def test_the_prompt_completes_short_forms(crypt, text, expected):
    assert complete_at_prompt(crypt, text) == expected


def test_an_action_that_has_been_used_is_offered_again(crypt):
    crypt("do ilse fireball")
    assert complete_at_prompt(crypt, "fir") == ["fireball"]


def test_the_options_of_an_open_question_are_offered(alley):
    alley("set jimmy skills.defense=60")
    alley("play", stdin="kojak chest jimmy\nhold")
    while not (waiting := alley.get_json("status --json")["waiting"]).get("options"):
        alley("answer", 90 if waiting["dice"] == "1d100" else 4)
    assert alley.list_completions("answer ") == waiting["options"]
    assert complete_at_prompt(alley, "")[: len(waiting["options"])] == waiting["options"]


def test_completion_before_any_fight_offers_commands_and_makes_no_file(run_cli):
    assert complete_at_prompt(run_cli, "ne") == ["new", "next"]
    assert run_cli.list_completions("do ") == complete_at_prompt(run_cli, "ilse ") == []
    assert not run_cli.campaign.exists()


def test_only_enabled_actions_are_offered(alley):
    # Biting needs street-brawl 35, which Kojak has and Jimmy lacks.
    assert alley.list_completions("do kojak bi") == ["bite"]
    assert alley.list_completions("do jimmy bi") == []


def test_only_legal_targets_are_offered(alley):
    candidates = complete_at_prompt(alley, "kojak bite ")
    assert [word for word in candidates if "=" not in word] == ["Jimmy-the-Hands"]


def test_listed_options_are_offered_in_every_ruleset(run_cli, rules):
    roster = run_cli.directory / "roster.toml"
    run_cli(f"rules {rules} --roster --output", roster)
    run_cli(f"new first --rules {rules} --seed 1 --roster", roster)
    enabled_actions = [action for action in run_cli.get_json("actions --json") if action["enabled"]]
    assert enabled_actions
    for action in enabled_actions[:8]:
        prefix = f"do {action['actor'].replace(' ', '-')} {action['name']} "
        targets = {target.replace(" ", "-") for target in action["targets"]}
        assert targets <= set(complete_at_prompt(run_cli, prefix))
        for key, schema in action["parameters"]["properties"].items():
            if "enum" in schema:
                words = complete_at_prompt(run_cli, f"{prefix}{key}=")
                assert len(words) == len(schema["enum"])
                assert all(re.fullmatch(rf"{key}=[\w,+-]+", word) for word in words), words
                texts = (value for value in schema["enum"] if isinstance(value, str))
                assert {f"{key}={text}".replace(" ", "-") for text in texts} <= set(words)


def test_amend_offers_only_commands_that_can_replace_a_step(crypt):
    assert crypt.list_completions("amend 2 re") == ["remove", "reveal"]


def test_the_prompt_completes_file_names(crypt):
    assert complete_at_prompt(crypt, f"add --roster {crypt.directory}/cry") == ["pt.csv"]
