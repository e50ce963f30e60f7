"""The third-party ruleset of docs/own-ruleset.md at commit 9738766.

Do not edit it: it tests that a package written for that release keeps working.
"""

from typing import Annotated

from combatlog.events.vocabulary import Acted, Attacked, GameEvent, TurnStarted
from combatlog.rulesets.actions import Action, Intention, Positive, Who, about, check_opponent
from combatlog.rulesets.outcomes import deal_damage
from combatlog.rulesets.parts.turn_order import TurnOrder
from combatlog.rulesets.state import Combatant, Record, State
from combatlog.rulesets.table import Table

NEEDED = 8


class Sheet(Record, frozen=True):
    hp: Positive
    skill: Annotated[int, about("added to hit")]


class Scuffler(Combatant[Sheet], frozen=True):
    shield: bool = True
    has_struck: bool = False


type Brawl = State[Scuffler]


class ShieldLost(GameEvent, frozen=True, tag="scuffle_shield_lost"):
    who: str

    def tell(self) -> str:
        return f"{self.who}'s shield splinters"


class Strike(Intention, frozen=True, kw_only=True):
    target: Who
    bonus: int = 0


def check_strike(state: Brawl, strike: Strike) -> None:
    check_opponent(state, strike, strike.target)
    if state[strike.actor].has_struck:
        raise strike.refusal("there is one blow a turn")


def strike(table: Table[Brawl], strike: Strike) -> None:
    """Hit on 8 or more, for 1d6."""
    actor, target = strike.actor, strike.target
    modifiers = {"skill": table.state[actor].sheet.skill, "situation": strike.bonus}
    if table.roll(actor, "to hit", "2d6", modifiers).total < NEEDED:
        table.emit(Attacked(actor, target, "strike", "miss", NEEDED))
    elif table.state[target].shield and table.confirm(target, "give up the shield"):
        table.emit(Attacked(actor, target, "strike", "blocked", NEEDED))
        table.emit(ShieldLost(target))
    else:
        table.emit(Attacked(actor, target, "strike", "hit", NEEDED))
        deal_damage(table, actor, target, "strike", table.roll(actor, "damage", "1d6").total)
        RULESET.fall(table, target, actor)


class Scuffle(TurnOrder[Brawl]):
    name = "scuffle"
    title = "Scuffle: one blow a turn"
    sheet_type = Sheet
    combatant_type = Scuffler
    actions = {"strike": Action(Strike, strike, check_strike)}
    own_reducers = {
        ShieldLost: lambda state, event: state.changing(event.who, shield=False),
        Acted: lambda state, event: state.changing(event.who, has_struck=True),
        TurnStarted: lambda state, event: state.changing(event.who, has_struck=False),
    }

    def roll_initiative(self, table: Table[Brawl], who: str) -> int:
        return table.roll(who, "initiative", "1d6").total


RULESET = Scuffle()
