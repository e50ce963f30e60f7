from combatlog.engine.inputs.providers import LiveInputProvider
from combatlog.engine.inputs.seeded_roller import SeededRoller
from combatlog.events.commands import Do
from combatlog.events.vocabulary import Attacked
from combatlog.rulesets.table import Table
from support.sns import SPEAR, prepare_charge


def list_preview_attacks(fight, action, *dice):
    rules = fight.ruleset
    table = Table(rules, fight.state, LiveInputProvider(SeededRoller(""), list(dice)))
    rules.preview_action(
        table, rules.create_intention(fight.state, "Ragna", Do(("Ragna",), action, "Guard"))
    )
    return [(event.source, event.outcome) for event in table.events if isinstance(event, Attacked)]


def test_previewed_charge_continues_past_the_spear_to_its_attack():
    fight, _ = prepare_charge(45, True, target={"weapons": [SPEAR]})
    fight.do("Guard", "brace")
    assert list_preview_attacks(fight, "charge", "1", "6", "1") == [
        ("Guard", "miss"),
        ("Ragna", "hit"),
    ]


def test_preview_waits_for_a_new_attack():
    fight, _ = prepare_charge(0, True)
    fight.do("Ragna", "attack", "Guard")
    fight.answer(1)
    assert list_preview_attacks(fight, "attack", "1") == [("Ragna", "miss")]
