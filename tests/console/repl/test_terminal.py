"""`play` through a real pseudo-terminal."""

import os
import sys

import pexpect
import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")

UP = "\x1b[A"
CURSOR_POSITION_REPORT = "\x1b[1;1R"


@pytest.fixture
def start_prompt(run_cli):
    children = []

    def spawn_prompt(*options, reports_cursor=False):
        home = {
            "HOME": str(run_cli.directory),
            "XDG_CONFIG_HOME": str(run_cli.directory / "config"),
        }
        env = os.environ | home | {"TERM": "xterm"}
        env["PROMPT_TOOLKIT_NO_CPR"] = "0" if reports_cursor else "1"
        env.pop("NO_COLOR", None)
        program = ["-m", "combatlog"]
        arguments = [*program, "-c", str(run_cli.campaign), "play", *options]
        children.append(
            pexpect.spawn(
                sys.executable,
                arguments,
                cwd=run_cli.directory,
                env=env,
                encoding="utf-8",
                timeout=60,
            )
        )
        children[-1].delaybeforesend = None
        return wait_for_prompt(children[-1])

    yield spawn_prompt
    for child in children:
        child.close(force=True)


def wait_for_prompt(child):
    """The prompt turns on bracketed paste as it starts to read."""
    child.expect_exact("\x1b[?2004h")
    return child


def send_line(child, keys, *expected_outputs):
    child.send(keys + "\r")
    for expected in expected_outputs:
        child.expect_exact(expected)
    wait_for_prompt(child)


def test_a_fight_is_played_from_nothing(run_cli, start_prompt):
    child = start_prompt()
    send_line(child, "new den --rules tracker --dice table", "Waiting for `add`")
    send_line(child, "add O'Brien side=party hp=20 initiative=15", "O'Brien joins")
    send_line(child, "add [bold]Brute side=foes hp=30 initiative=5", "Ruling: [bold]Brute joins")
    send_line(child, "next", "O'Brien's turn")
    child.send("charge [b\t")
    child.expect_exact("Brute")
    send_line(child, " damage=2d6", "Waiting for O'Brien to roll 2d6")
    send_line(child, "13", "Error:")
    send_line(child, "7", "\x1b[31m    [bold]Brute takes 7 damage")
    child.send("quit\r")
    child.expect(pexpect.EOF)
    assert child.wait() == 0
    assert run_cli.get_hit_points()["[bold]Brute"] == 23


def test_the_status_line_shows_the_fight(crypt, start_prompt):
    child = start_prompt(reports_cursor=True)
    child.send(CURSOR_POSITION_REPORT)
    child.expect_exact("crypt | round 1 | step 1 | Waiting for Ilse to act")
    child.expect_exact("Ilse 31/31 | Maeve O'Brien 20/20")


def test_ctrl_c_and_a_closed_terminal_lose_nothing(crypt, start_prompt):
    child = start_prompt()
    send_line(child, "zap goblin1 damage=1d6", "to roll 1d6")
    child.send("6\x03")
    wait_for_prompt(child).close()
    child = start_prompt()
    assert "Waiting for Ilse to roll 1d6" in child.before
    send_line(child, "2", "takes 2 damage")
    child.sendeof()
    child.expect(pexpect.EOF)
    assert child.wait() == 0


def test_an_answer_to_a_question_that_has_moved_on_is_refused(crypt, start_prompt):
    child = start_prompt()
    send_line(child, "zap goblin1 damage=1d6", "to roll 1d6")
    crypt("answer 1")
    crypt("do ilse zap goblin2 damage=1d8")
    send_line(child, "5", "the question has changed", "Goblin 1 takes 1 damage", "to roll 1d8")
    assert crypt.get_hit_points()["Goblin 2"] == 7
    send_line(child, "5", "Goblin 2 takes 5 damage")


def test_the_prompt_stays_with_its_fight_when_another_is_started(crypt, start_prompt):
    child = start_prompt()
    crypt("new other --rules tracker")
    send_line(child, "damage ilse 1", "now on 30")


def test_history_is_kept_for_its_owner_alone(crypt, start_prompt):
    send_line(start_prompt(), "damage lurker 1", "now on 39")
    [history] = crypt.directory.rglob("history")
    assert history.stat().st_mode & 0o077 == 0
    child = start_prompt()
    child.expect_exact("Ilse>")
    child.send(UP)
    child.expect_exact("damage lurker 1")
    sharing_child = start_prompt("--player")
    sharing_child.expect_exact("Ilse>")
    send_line(sharing_child, f"{UP}damage ilse 1", "now on 30")


def test_a_player_is_prompted_for_their_own_question_and_keeps_no_history(party, start_prompt):
    child = start_prompt("--viewer", "ann")
    child.expect_exact("Ilse>")
    send_line(child, "stab goblin 2 damage=1d6", "to roll 1d6")
    child.expect_exact("Ilse, damage (1d6)>")
    send_line(child, "4", "Goblin 2 takes 4 damage")
    assert list(party.directory.rglob("history")) == []


def test_a_hidden_step_is_not_announced_to_a_player(party, start_prompt):
    child = start_prompt("--viewer", "ann")
    party("damage lurker 1")
    send_line(child, "")
    assert "Meanwhile" not in child.before
    party("damage goblin1 1")
    send_line(child, "", "Meanwhile:", "Goblin 1 takes 1 damage")


def test_amend_asks_for_a_new_roll_and_before_dropping_an_illegal_step(crypt, start_prompt):
    crypt("add Dan side=party hp=9 initiative=1")
    crypt("damage dan 2")
    child = start_prompt()
    child.send("amend 2 damage ilse 2d6\r")
    child.expect(r"roll 2d6[^\n]*: ")
    child.sendline("7")
    child.expect_exact("[y/N]")
    send_line(child, "y", "Amended step 2")
    hit_points = crypt.get_hit_points()
    assert hit_points["Ilse"] == 31 - 7
    assert "Dan" not in hit_points
