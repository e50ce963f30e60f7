"""S&S stat blocks and settings."""

from typing import Annotated

from ..actions import DiceText, NonNegativeInt, Positive, Slug, about
from ..parts.battlefield import MapSettings, Reach, Speed
from ..parts.geometry import SQUARE_FEET
from ..state import Record


class Weapon(Record, frozen=True):
    name: Slug
    damage: DiceText
    reach: Reach = SQUARE_FEET
    braceable: bool = False


class Sheet(Record, frozen=True, kw_only=True):
    hp: Annotated[Positive, about("hit points")]
    attack: Annotated[int, about("added to hit")]
    defence: Annotated[int, about("the defence bonus, which charging lowers")]
    weapons: Annotated[tuple[Weapon, ...], about("those wielded, the main one first")]
    spell_defence: Annotated[int, about("defence from spells, which charging leaves alone")] = 0
    move: Annotated[Speed, about("feet a segment at a normal pace")] = 5
    charge: Annotated[Speed, about("feet a segment in a charge")] = 10
    might: Annotated[int, about("added to push back, to knock down, and to resist them")] = 0
    save: Annotated[int, about("added to a save against a trip")] = 0
    perception: Annotated[int, about("added to notice an enemy charging away")] = 0
    attacks_per_round: NonNegativeInt = 1
    attacks_per_segment: Positive = 1


class Settings(MapSettings, frozen=True, kw_only=True):
    always_ignores_hidden_foes = True

    base_defence: Annotated[int, about("the number to hit, before defence")] = 10
    main_weapon_penalty: Annotated[
        NonNegativeInt, about("off the first of several weapons, to hit")
    ] = 2
    other_weapon_penalty: Annotated[NonNegativeInt, about("off each of the others, to hit")] = 4
    prone_penalty: Annotated[NonNegativeInt, about("off to hit and off defence, while prone")] = 4
    push_feet: Annotated[Reach, about("how far a push back moves its target")] = 5
    save_needs: Annotated[int, about("the total that saves against a trip")] = 10
    perception_needs: Annotated[int, about("the total that notices an enemy charging away")] = 10
