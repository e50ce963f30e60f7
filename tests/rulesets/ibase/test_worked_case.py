from support.fights import ROSTERS


def test_the_worked_case_asks_its_questions_and_gives_its_numbers(run_cli):
    questions = []

    def submit_answers(*values):
        for value in values:
            waiting = run_cli.get_json("status --json")["waiting"]
            questions.append((waiting["who"], waiting.get("dice") or waiting["options"]))
            run_cli(f"answer {value}")

    run_cli("new crypt --rules ibase --dice table --roster", ROSTERS / "ibase-crypt.toml")
    submit_answers(4, 5)
    run_cli("do hild attack skeleton")
    run_cli("do skeleton attack hild")
    submit_answers(5, 2, 3, 3, 12, 5, 16, "yes")

    side_questions = [("party", "1d6"), ("undead", "1d6")]
    assert questions == [
        *side_questions,
        *side_questions,
        ("Hild", "1d6"),
        ("Skeleton", "1d6"),
        ("Hild", "1d20"),
        ("Hild", "1d8"),
        ("Skeleton", "1d20"),
        ("Hild", ["yes", "no"]),
    ]
    status = run_cli.get_json("status --json")
    assert (status["round"], status["waiting"]) == (2, None)
    assert run_cli.get_hit_points() == {"Hild": 9, "Skeleton": 3}
    assert status["combatants"][0]["figures"]["AC"] == 5
    replay = run_cli("replay")
    assert "12 + 1 strength = 13" in replay
    assert "(6 - 3 undead)" in replay
    assert "defence 16: 20 base - 5 chain AC + 1 shield" in replay
