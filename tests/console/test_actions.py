"""`actions`, in the alley: biting needs street-brawl 35, which Kojak has and Jimmy lacks."""


def get_action(run_cli, arguments, name):
    actions = run_cli.get_json(f"actions {arguments} --json")
    return next(action for action in actions if action["name"] == name)


def test_json_has_the_targets_or_the_reason(alley):
    enabled, disabled = get_action(alley, "kojak", "bite"), get_action(alley, "jimmy", "bite")
    assert (enabled["enabled"], enabled["reason"]) == (True, None)
    assert enabled["targets"] == ["Jimmy the Hands"]
    assert "bonus" in enabled["parameters"]["properties"]
    assert disabled["enabled"] is False
    assert disabled["reason"]["code"] == alley.get_error_code("do jimmy bite kojak")


def test_the_default_is_everyone_awaited(alley):
    headings = [line for line in alley("actions").splitlines() if not line.startswith(" ")]
    assert headings == ["Kojak", "Jimmy the Hands"]


def test_text_has_the_targets_or_the_reason(alley):
    assert ["bite", "Jimmy"] in [line.split()[:2] for line in alley("actions kojak").splitlines()]
    [line] = (line for line in alley("actions jimmy").splitlines() if "bite" in line)
    assert "street-brawl 35" in line


def test_actions_that_are_disabled_for_one_reason_share_a_line(alley):
    alley("play", stdin="kojak hold\njimmy uppercut kojak")
    _, line = alley("actions kojak").splitlines()
    assert "the fight waits for" in line


def test_a_player_gets_their_own_combatant_without_game_master_parameters(alley):
    alley("set kojak player=ann")
    assert {a["actor"] for a in alley.get_json("actions --viewer ann --json")} == {"Kojak"}
    assert "bonus" not in get_action(alley, "--viewer ann", "bite")["parameters"]["properties"]
    assert alley.get_error_code("actions jimmy --viewer ann") == "forbidden"
