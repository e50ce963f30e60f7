import pytest

from support.fights import ROSTERS

ROSTER = """name,side,hp,initiative,count,hidden
Ilse,party,31,15
Maeve O'Brien,party,20,12
Goblin,foes,7,10,2
Lurker,foes,40,9,,yes
"""


@pytest.fixture
def crypt(run_cli):
    """A tracker fight with table dice, on Ilse's turn."""
    roster = run_cli.directory / "crypt.csv"
    roster.write_text(ROSTER)
    run_cli("new crypt --rules tracker --dice table --roster", roster)
    return run_cli


@pytest.fixture
def alley(run_cli):
    """A Spherus fight with table dice, in which Kojak and Jimmy have yet to declare."""
    run_cli("new alley --rules spherus --dice table --roster", ROSTERS / "spherus-alley.toml")
    return run_cli


@pytest.fixture
def party(crypt):
    """The crypt, in which ann plays Ilse and bob plays Maeve."""
    crypt("set ilse player=ann")
    crypt("set maeve player=bob")
    return crypt
