from support.fights import ROSTERS


def test_a_charge_and_a_trip_resolve_through_the_cli(run_cli):
    def answer_roll(value, who, dice):
        waiting = run_cli.get_json("status --json")["waiting"]
        assert (waiting["who"], waiting["dice"]) == (who, dice)
        return run_cli(f"answer {value}")

    run_cli("new duel --rules spellchrome --dice table --roster", ROSTERS / "spellchrome-duel.toml")
    answer_roll(15, "Vera", "1d20")
    answer_roll(5, "Brute", "1d20")
    assert "to 5,0" in run_cli("do vera charge brute")
    assert "7 + 3 base attack + 3 strength + 2 charge = 15" in answer_roll(7, "Vera", "1d20")
    answer_roll(4, "Vera", "1d8")
    assert run_cli.get_hit_points() == {"Vera": 24, "Brute": 21}
    run_cli("next")
    run_cli("do brute trip vera")
    assert "Brute hits Vera (defence 12" in answer_roll(8, "Brute", "1d20")
    answer_roll(11, "Brute", "1d20")
    answer_roll(10, "Vera", "1d20")
    status = run_cli.get_json("status --json")
    assert status["waiting"] is None
    assert {combatant["name"]: combatant["conditions"] for combatant in status["combatants"]} == {
        "Vera": ["prone"],
        "Brute": [],
    }


def test_the_cli_prints_moves_and_the_cause_of_a_refused_charge(run_cli):
    run_cli("new duel --rules spellchrome --dice table --roster", ROSTERS / "spellchrome-duel.toml")
    run_cli("answer 15 5")
    run_cli("add Ox side=raiders hp=9 str=10 dex=10 melee_attack=0 at=3,0")
    run_cli("answer 1")
    assert (
        run_cli.get_error_message("do vera charge brute")
        == "Vera cannot charge Brute: the path crosses Ox"
    )
    assert "moves 25 feet to 4,2" in run_cli("do vera move to=4,2")
    assert "moves 5 feet to 5,1" in run_cli("do vera move brute")
