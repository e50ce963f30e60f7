"""The skill and the modifiers of one roll in an exchange."""

from ....events.vocabulary import Modifiers
from ..conditions import DISARMED, PRONE
from ..data import Weapon
from ..sheet import LANCE
from .parameters import (
    DefendParameters,
    MeleeStrikeParameters,
    ShootParameters,
    SplitParameters,
    list_named_foes,
)
from .rolls import itemize_dex_or_horsemanship, itemize_weapon_skill
from .stances import Stance

SUPERIOR_HORSE = "superior horse"
INFERIOR_HORSE = "inferior horse"


def itemize_exchange_skill(actor: Stance, foe: Stance, *, is_opposed: bool) -> Modifiers:
    """Return the skill that `actor` rolls against `foe`, followed by each modifier."""
    combatant, intention = actor.combatant, actor.intention
    is_shot = isinstance(intention, ShootParameters)
    if actor.rolls_weapon:
        opposes_lance = is_opposed and foe.is_lance_charge and not is_shot
        name = LANCE if opposes_lance and LANCE in combatant.sheet.skills else actor.weapon.name
        modifiers = itemize_weapon_skill(combatant, name)
    else:
        modifiers = itemize_dex_or_horsemanship(combatant, mounted=actor.mount_dice > 0)
    skill = sum(modifiers.values())
    modifiers["split"] = _compute_share(actor, foe.name, skill) - skill
    if is_shot:
        modifiers["range"] = _compute_range_penalty(actor.weapon, actor.shot_range)
    elif isinstance(intention, DefendParameters):
        modifiers["defending"] = 10
    elif actor.is_uncontrolled:
        modifiers["uncontrolled"] = 10
    elif actor.is_lance_charge and not (is_opposed and _cancels_lance_bonus(foe)):
        modifiers["lance charge"] = 5
    opposes_melee = is_opposed and isinstance(foe.intention, MeleeStrikeParameters)
    if opposes_melee or isinstance(intention, MeleeStrikeParameters):
        modifiers |= _itemize_melee_modifiers(actor, foe)
    modifiers["situation"] = intention.bonus if intention else 0
    return modifiers


def _itemize_melee_modifiers(actor: Stance, foe: Stance) -> Modifiers:
    """Return the symmetric modifiers: `foe` gets the negative of each."""
    modifiers: Modifiers = {}
    if actor.mount_dice and foe.mount_dice:
        difference = actor.mount_dice - foe.mount_dice
        modifiers[SUPERIOR_HORSE if difference > 0 else INFERIOR_HORSE] = difference
    elif actor.mount_dice and not _holds_great_spear(foe):
        modifiers["mounted"] = 5
    elif foe.mount_dice and not _holds_great_spear(actor):
        modifiers["on foot"] = -5
    if PRONE in actor.combatant.conditions:
        modifiers["fallen"] = -5
    if PRONE in foe.combatant.conditions:
        modifiers["foe fallen"] = 5
    if actor.is_rearming and actor.rolls_weapon:
        modifiers["rearming"] = -5
    if foe.is_rearming and foe.rolls_weapon:
        modifiers["foe rearming"] = 5
    return modifiers


def _holds_great_spear(stance: Stance) -> bool:
    is_in_hand = stance.rolls_weapon or DISARMED not in stance.combatant.conditions
    return stance.weapon.kind == "great-spear" and is_in_hand


def _cancels_lance_bonus(stance: Stance) -> bool:
    return stance.is_lance_charge or (stance.rolls_weapon and stance.weapon.kind == "great-spear")


def _compute_share(actor: Stance, foe_name: str, skill: int) -> int:
    """Return the share of `skill` for `foe_name`. The first foes get any remainder."""
    intention = actor.intention
    if isinstance(intention, SplitParameters) and intention.split:
        share = intention.split[list_named_foes(intention).index(foe_name)]
        # A lance charge is opposed with another skill, so the declared shares are scaled.
        return share * skill // sum(intention.split)
    quotient, remainder = divmod(skill, len(actor.opponents))
    return quotient + (actor.opponents.index(foe_name) < remainder)


def _compute_range_penalty(weapon: Weapon, yards: int) -> int:
    """Return -5 for each range band after the first. A bow has 3 bands, and a thrown weapon 2."""
    band_count = 3 if weapon.kind == "bow" else 2
    return -5 * (max(0, yards * band_count - 1) // weapon.range)
