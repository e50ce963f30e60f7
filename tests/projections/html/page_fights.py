"""Fights with manually entered numbers, from which the expected page contents follow."""

from combatlog import Campaign
from support.fights import ROSTERS

MARKUP_NAMES = [
    "</script><img src=x onerror=alert(1)>",
    "<!--<script>",
    '"><svg onload=alert(2)>',
    "{{ 7 * 7 }} &amp; %s",
    "=cmd()",
    "[bold]",
    "a|b",
    "O'Brien",
    "__proto__",
    "\uffff\N{DRAGON}",
]
ILSE = {"name": "Ilse", "side": "party", "hp": 30, "initiative": 15}
OGRE = {"name": "Ogre", "side": "foes", "hp": 40, "initiative": 5}


def create_tracker_fight(*combatants, campaign=None, name="bridge"):
    roster = {"combatant": list(combatants)}
    return (campaign or Campaign()).new_fight(name, "tracker", roster, dice="table")


def play_bridge_fight(campaign=None, name="bridge"):
    """Ilse deals 10, 0 and 35 in three rounds, and the Ogre 6 and 9."""
    fight = create_tracker_fight(ILSE, OGRE, campaign=campaign, name=name)  # step 1
    fight.do("Ilse", "attack", "Ogre", damage="10", outcome="hit")
    fight.effect("Ogre", "prone")
    fight.next()
    fight.do("Ogre", "attack", "Ilse", damage="6", outcome="hit")  # step 5
    fight.next()
    fight.do("Ilse", "attack", "Ogre", outcome="miss")
    fight.next()
    fight.do("Ogre", "attack", "Ilse", damage="9", outcome="hit")
    fight.next()  # step 10
    fight.roll("3d6+2", by="Ilse", purpose="luck", faces=[6, 6, 1])
    fight.do("Ilse", "attack", "Ogre", damage="35", outcome="critical")
    fight.end()
    return fight


def play_markup_fight(campaign=None, fight_name=MARKUP_NAMES[0]):
    """Each of MARKUP_NAMES is a combatant, a side, a condition, a note and a roll's purpose."""
    combatants = [ILSE | {"name": name, "side": f"{name} side"} for name in MARKUP_NAMES]
    fight = create_tracker_fight(*combatants, campaign=campaign, name=fight_name)
    for name in MARKUP_NAMES:
        fight.damage(name, 3, by=MARKUP_NAMES[0])
        fight.damage(MARKUP_NAMES[0], 1, by=name)
        fight.effect(name, name)
        fight.note(name)
        fight.roll("1d6", by=name, purpose=name, faces=[4])
    return fight


def play_declared_round():
    """A Spherus fight with engine dice, in which one step resolves a whole round."""
    fight = Campaign().new_fight("alley", "spherus", ROSTERS / "spherus-alley.toml", seed="1")
    while fight.state.round == 1:
        if question := fight.status().waiting:
            fight.answer(question.options[0])
        else:
            [who, *_] = fight.ruleset.get_awaited(fight.state)
            fight.execute(fight.ruleset.tactic(fight.state, who))
    return fight
