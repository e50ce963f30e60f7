"""After one byte of a stored step changes, each output is unchanged or names the corrupt fight."""

import inspect
import os
import random
import re
import shutil
import sqlite3
import warnings
from contextlib import chdir, closing
from functools import cache

import click
import pytest

from combatlog import Campaign, CombatlogError, Fight
from combatlog.cli import main
from combatlog.common.errors import CorruptFightError
from support.cli import CliDriver
from support.errors import expect_error
from support.internals import get_store
from support.tampering import execute_script, read_stored_rows

SEEDS = range(int(os.environ.get("COMBATLOG_TEST_SEEDS", "4")))
FIGHTS = ("cavern", "bridge", "tower")
ROSTER = {
    "combatant": [
        {"name": "Ash", "side": "heroes", "hp": 30, "initiative": 20},
        {"name": "Ogre", "side": "monsters", "hp": 50, "initiative": 10},
    ]
}
# A command that is not listed runs without arguments.
COMMAND_ARGUMENTS = {
    "demo": ["--help"],  # It makes a campaign of its own.
    "new": ["sequel --rules tracker --seed 1 --carry {fight}"],
    "fork": ["dream", "dream --at 1"],
    "do": ["Ash attack Ogre"],
    "answer": ["1"],
    "roll": ["1d20 --by Ash"],
    "damage": ["Ogre 1"],
    "heal": ["Ogre 1"],
    "effect": ["Ogre prone"],
    "note": ["hello"],
    "add": ["Imp side=monsters hp=3 initiative=1"],
    "remove": ["Ogre"],
    "set": ["Ogre hp=9"],
    "hide": ["Ogre"],
    "reveal": ["Ogre"],
    "amend": ["2 damage Ogre 1"],
    "play": ["../script.txt"],
    "status": ["", "--at 1", "--player"],
    "replay": ["", "--html output.html"],
    "why": ["Ogre"],
    "stats": ["damage", "damage --player"],
    "query": ["'SELECT sum(dealt) FROM damage'"],
    "parquet": ["output"],
    "report": ["--html output.html"],
    "odds": ["Ash attack Ogre"],
    "simulate": ["--runs 2 --seed 1"],
    "export": ["-", "- --player"],
    "import": ["../longer.jsonl"],
}
# These read the whole campaign even with -f.
CAMPAIGN_COMMANDS = {"fights", "stats", "query", "parquet", "report"}
METHOD_ARGUMENTS = {
    "damage": ("Ogre", 1),
    "heal": ("Ogre", 1),
    "effect": ("Ogre", "prone"),
    "note": ("hello",),
    "roll": ("1d20",),
    "do": ("Ash", "attack", "Ogre"),
    "odds": ("Ash", "attack", "Ogre"),
    "answer": (1,),
    "remove": ("Ogre",),
    "hide": ("Ogre",),
    "reveal": ("Ogre",),
    "amend": (2, None),
    "why": ("Ogre",),
    "fork": ("dream",),
    "query": ("SELECT sum(dealt) FROM damage",),
    "stats": ("damage",),
    "write_parquet": ("output",),
    "export": ("output.jsonl",),
    "import_fights": ("../longer.jsonl",),
}


class Sandbox:
    """A campaign of three interleaved fights, reset from its bytes before each call."""

    def __init__(self, root):
        self.directory = root / "work"
        self.run_cli = CliDriver(self.directory)
        self.path = self.run_cli.campaign
        self.directory.mkdir()
        with Campaign(self.path) as campaign:
            fights = [campaign.new_fight(name, "tracker", ROSTER, seed=name) for name in FIGHTS]
            for amount in ("2d6", 3, 4):
                for fight in fights:
                    fight.damage("Ogre", amount, by="Ash")
            for fight in fights:
                fight.undo()
            self.original = self.path.read_bytes()
            campaign.stats("damage")
            self.cache_files = {file: file.read_bytes() for file in self.directory.glob("*.duckdb")}
            for fight in fights:
                fight.note("added in another copy")
            campaign.export(root / "longer.jsonl")
        (root / "script.txt").write_text("damage Ogre 1\nstatus\n")

    def reset_directory(self, content, *, warm_cache=False):
        shutil.rmtree(self.directory)
        self.directory.mkdir()
        self.path.write_bytes(content)
        for file, cache_content in self.cache_files.items() if warm_cache else ():
            file.write_bytes(cache_content)

    def flip_random_byte(self, seed):
        """Return the file with one byte changed, and the id and name of the affected fight."""
        generator = random.Random(seed)
        self.reset_directory(self.original)
        with closing(sqlite3.connect(self.path)) as connection:
            rows = connection.execute("SELECT fight, body, hash FROM steps").fetchall()
        fight_id, body, digest = generator.choice(rows)
        record = body.encode() + digest
        changed = bytearray(record)
        hash_start = len(record) - len(digest)
        indexes = range(hash_start, len(record)) if seed % 2 else range(hash_start)
        changed[generator.choice(indexes)] ^= generator.randrange(1, 256)
        assert record in self.original
        return self.original.replace(record, changed), fight_id, FIGHTS[fight_id - 1]

    def read_rows(self, fight_id):
        with closing(sqlite3.connect(self.path)) as connection:
            sql = "SELECT step, CAST(body AS BLOB), hash FROM steps WHERE fight = ? ORDER BY step"
            return connection.execute(sql, [fight_id]).fetchall()

    def run_command(self, fight, line):
        """Return the result, and the text in which a warning may appear."""
        with chdir(self.directory):
            result = self.run_cli.invoke_command(f"-f {fight} {line.format(fight=fight)}")
        assert result.exit_code != 2 or " " not in line.strip(), result.output
        files = {file.name: file.read_bytes() for file in self.directory.glob("**/*.html")}
        files |= {file.name: file.stat().st_size for file in self.directory.glob("**/*.parquet")}
        return (result.exit_code, result.stdout, files), result.output

    def call_method(self, target, name):
        """Return the result, and the text of its error and warnings."""
        options = {"runs": 2, "seed": "1"} if name == "simulate" else {}
        with chdir(self.directory), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                result = getattr(target, name)(*METHOD_ARGUMENTS.get(name, ()), **options)
            except CombatlogError as error:
                result = str(error)
        if name == "connect" and not isinstance(result, str):
            with closing(result) as connection:
                result = connection.execute(*METHOD_ARGUMENTS["query"]).fetchall()
        answer = re.sub(r"datetime\.datetime\(.*?\)| at 0x\w+", "", repr(result))
        return answer, " ".join([answer, *(str(warning.message) for warning in caught)])


@pytest.fixture(scope="module")
def sandbox(tmp_path_factory):
    return Sandbox(tmp_path_factory.mktemp("corruption"))


def reports_corruption(text, fight_id, fight):
    """Output for players identifies a corrupt fight by its number."""
    identifies = fight in text or f"fight number {fight_id}" in text
    return identifies and re.search("corrupt|does not match its hash", text) is not None


def list_methods(cls):
    """Yield the public methods that take no argument, or those in METHOD_ARGUMENTS."""
    for name, method in inspect.getmembers(cls, inspect.isfunction):
        try:
            inspect.signature(method).bind(None, *METHOD_ARGUMENTS.get(name, ()))
        except TypeError:
            continue
        if not name.startswith("_"):
            yield name


@cache
def get_expected_answer(sandbox, fight, line):
    sandbox.reset_directory(sandbox.original, warm_cache=True)
    return sandbox.run_command(fight, line)[0]


@pytest.mark.parametrize("command", main.list_commands(click.Context(main)))
@pytest.mark.parametrize("seed", SEEDS)
def test_no_command_misreads_or_writes_to_a_corrupt_fight(sandbox, seed, command):
    content, fight_id, corrupt_fight = sandbox.flip_random_byte(seed)
    intact_fight = FIGHTS[fight_id % len(FIGHTS)]
    reads_campaign = command in CAMPAIGN_COMMANDS
    for arguments in COMMAND_ARGUMENTS.get(command, [""]):
        line = f"{command} {arguments}"
        for fight in (corrupt_fight, intact_fight):
            expected = get_expected_answer(sandbox, fight, line)
            for warm_cache in (False, True) if reads_campaign else (False,):
                sandbox.reset_directory(content, warm_cache=warm_cache)
                rows_before = sandbox.read_rows(fight_id)
                answer, output = sandbox.run_command(fight, line)
                assert sandbox.read_rows(fight_id) == rows_before, line
                if answer != expected:
                    assert fight == corrupt_fight or reads_campaign, (line, output)
                    assert reports_corruption(output, fight_id, corrupt_fight), (line, output)
                if fight == intact_fight:
                    assert answer[0] == expected[0], (line, output)


@pytest.mark.parametrize(
    ("cls", "name"), [(cls, name) for cls in (Campaign, Fight) for name in list_methods(cls)]
)
@pytest.mark.parametrize("seed", SEEDS)
def test_no_api_call_misreads_or_writes_to_a_corrupt_fight(sandbox, seed, cls, name):
    content, fight_id, fight = sandbox.flip_random_byte(seed)
    results = []
    for new_content in (sandbox.original, content):
        sandbox.reset_directory(
            sandbox.original, warm_cache=new_content is sandbox.original or seed % 2
        )
        with Campaign(sandbox.path) as campaign:
            open_fight = campaign.fight(fight)
            overwrite_in_place(sandbox.path, new_content)
            rows_before = sandbox.read_rows(fight_id)
            results.append(sandbox.call_method(open_fight if cls is Fight else campaign, name))
    (expected, _), (answer, text) = results
    assert answer == expected or reports_corruption(text, fight_id, fight), text
    assert sandbox.read_rows(fight_id) == rows_before
    with Campaign(sandbox.path) as campaign, expect_error("corrupt_fight", fight=fight):
        campaign.fight(fight)


def overwrite_in_place(path, content):
    modified_ns = path.stat().st_mtime_ns
    with path.open("r+b") as file:
        file.write(content)
    # A coarse file system clock would give this write the timestamp of the previous one.
    os.utime(path, ns=(modified_ns, modified_ns + 2_000_000_000))


@pytest.mark.parametrize("seed", SEEDS)
def test_statistics_over_the_intact_fights_are_exact(sandbox, seed):
    content, fight_id, fight = sandbox.flip_random_byte(seed)
    sandbox.reset_directory(content)
    result = sandbox.run_cli.invoke_command(
        "query", "SELECT count(*) FROM damage", "--format", "csv"
    )
    # Each of the two intact fights has two live damage steps.
    assert (result.exit_code, result.stdout.split()[-1]) == (0, "4")
    assert reports_corruption(result.stderr, fight_id, fight)


def test_a_changed_hit_point_value_is_reported_with_its_step(run_cli, campaign_path):
    campaign_path.write_bytes(campaign_path.read_bytes().replace(b'"hp":28', b'"hp":11'))
    for line in ("status", "damage Ash 1"):
        assert run_cli.get_error_code(line) == "corrupt_fight"
    with Campaign(campaign_path) as campaign, expect_error("corrupt_fight", fight="bridge", step=2):
        campaign.fight()
    run_cli("-f cave damage Ash 1")
    cave, bridge = run_cli.get_json("fights --json --player")
    assert (cave["steps"], bridge["name"]) == (7, "fight number 2")
    assert "bridge" not in bridge["problem"]


@pytest.mark.parametrize(
    ("script", "expected_step"),
    [
        ("UPDATE steps SET body = body || ' ' WHERE position = 2", 2),
        ("DELETE FROM steps WHERE position = 3", 3),
        ("DELETE FROM steps WHERE position = 5", 5),
        ("DELETE FROM steps", 1),
        ("UPDATE steps SET step = 9 WHERE position = 5", 5),
        ("UPDATE steps SET step = -5 WHERE position = 5", 1),
        ("INSERT INTO steps SELECT 6, 1, 6, body, hash, link FROM steps WHERE position = 3", 6),
    ],
)
def test_an_open_fight_detects_corruption_by_another_program(cave, script, expected_step):
    execute_script(get_store(cave).path, script)
    rows_before = read_stored_rows(get_store(cave).path)
    for call in (cave.status, lambda: cave.note("hello"), lambda: cave.fork("dream")):
        with pytest.raises(CorruptFightError) as caught:
            call()
        assert (caught.value.fight, caught.value.step) == ("cave", expected_step)
    assert read_stored_rows(get_store(cave).path) == rows_before


def test_the_store_refuses_to_append_to_a_corrupt_fight(campaign, cave):
    execute_script(
        get_store(campaign).path, "UPDATE steps SET hash = zeroblob(32) WHERE position = 2"
    )
    with expect_error("corrupt_fight", step=2):
        get_store(campaign).append_steps(1, 5, [b"{}"])


def test_a_backup_is_restored_beside_a_corrupt_fight(run_cli, cave):
    backup = run_cli("export -")
    execute_script(run_cli.campaign, "UPDATE steps SET body = 'x' WHERE position = 3")
    assert "added as cave (imported)" in run_cli("import - --keep-both", stdin=backup)
    assert run_cli.get_hit_points()["Ash"] == 30
