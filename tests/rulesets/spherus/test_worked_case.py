from support.spherus import declare_tutorial_round


def test_the_tutorial_round_gives_the_tutorial_numbers(run_cli):
    assert "Waiting for Kojak to roll 1d10 (initiative)" in declare_tutorial_round(run_cli)
    output = run_cli("answer 4 6 52 11 27")
    assert "4 + 3 speed = 7" in output
    assert "6 + 3 speed - 1 agility = 8" in output
    assert "52 + 3 strength + 1 dexterity + 5 skill = 61, hits AC 26" in output
    assert "11 + 6 strength + 5 skill = 22" in output
    assert "27 + 1 strength + 1 dexterity + 3 skill = 32, hits AC 2\n" in output
    assert run_cli.get_hit_points() == {"Kojak": 44, "Jimmy the Hands": 14}
    assert run_cli.get_json("status --json")["round"] == 2


def test_undo_and_redo_move_the_state_and_the_statistics_together(run_cli):
    def query_damage():
        return run_cli.get_json("query --format json", "SELECT source, dealt FROM damage")

    declare_tutorial_round(run_cli)
    run_cli("answer 4 6 52 11 27")
    assert "22" in run_cli("stats damage-per-round")

    run_cli("undo")
    assert run_cli.get_hit_points()["Jimmy the Hands"] == 36
    assert query_damage() == []
    assert "22" not in run_cli("stats damage-per-round")

    run_cli("redo")
    assert run_cli.get_hit_points()["Jimmy the Hands"] == 14
    assert query_damage() == [{"source": "Kojak", "dealt": 22}]


def test_the_dice_may_be_typed_one_command_at_a_time_and_as_faces(run_cli):
    declare_tutorial_round(run_cli)
    questions = []
    for value in ("4", "6", "52", "5,6", "27"):
        questions.append(tuple(run_cli.get_json("status --json")["waiting"].values()))
        run_cli(f"answer {value}")
    assert questions == [
        ("Kojak", "initiative", "1d10"),
        ("Jimmy the Hands", "initiative", "1d10"),
        ("Kojak", "to hit", "1d100"),
        ("Kojak", "damage", "2d10"),
        ("Jimmy the Hands", "to hit", "1d100"),
    ]
    assert run_cli.get_hit_points()["Jimmy the Hands"] == 14
