from support.fights import ROSTERS


def test_a_tie_at_the_ford_wounds_and_disarms_the_saxon(run_cli):
    run_cli("new ford --rules scarik --dice table --roster", ROSTERS / "scarik-ford.toml")
    run_cli("do aled attack saxon")
    run_cli("do saxon attack aled")
    script = [("Aled", "1d20", 9), ("Saxon", "1d20", 9), ("Aled", "5d6", 15), ("Saxon", "5d6", 14)]
    for who, dice, answer in script:
        question = run_cli.get_json("status --json")["waiting"]
        assert (question["who"], question["dice"]) == (who, dice)
        run_cli(f"answer {answer}")

    status = run_cli.get_json("status --json")
    assert (status["waiting"], status["round"]) == (None, 2)
    assert run_cli.get_hit_points() == {"Aled": 29, "Saxon": 27}
    assert [combatant["conditions"] for combatant in status["combatants"]] == [[], ["disarmed"]]
    assert "Saxon takes 3 damage (15 - 6 armour - 6 shield)" in run_cli("replay")
