"""The expected rows of each report. `compute_NAME` is for the report NAME."""

import math
from collections import Counter

from pytest import approx  # noqa: PT013

from projections.sql.reference_model import group_by


def sum_field(events, field):
    return sum(event.get(field, 0) for event in events)


def approximate_ratio(numerator, denominator, digits=2):
    return approx(numerator / denominator, abs=0.51 * 10**-digits) if denominator else None


def compute_damage_per_round(selection):
    for character in selection.characters.values():
        damage, rounds = sum(character.rounds), len(character.rounds)
        yield (
            character.name,
            character.fights,
            rounds,
            damage,
            max(character.rounds, default=0),
            approximate_ratio(damage, rounds or 1),
        )


def compute_damage_by_round(selection):
    for member in selection.members:
        yield from (
            (member.fight.name, number, member.who, dealt)
            for number, dealt in member.rounds.items()
        )


def compute_damage(selection):
    for character in selection.characters.values():
        outgoing = (
            sum_field(character.dealt, field)
            for field in ("rolled", "absorbed", "overkill", "dealt")
        )
        yield (
            character.name,
            *outgoing,
            sum_field(character.taken, "dealt"),
            sum_field(character.taken, "absorbed"),
        )


def compute_accuracy(selection):
    for character in selection.characters.values():
        type_counts = Counter(attack.outcome for attack in character.attacks)
        hits, misses = (
            type_counts["hit"] + type_counts["critical"],
            type_counts["miss"] + type_counts["fumble"],
        )
        counts = (
            hits,
            type_counts["critical"],
            misses,
            type_counts["fumble"],
            type_counts["blocked"],
        )
        yield (
            character.name,
            type_counts.total(),
            *counts,
            approximate_ratio(100 * hits, type_counts.total(), 1),
        )


def compute_actions(selection):
    for character in selection.characters.values():
        all_events = character.actions + character.attacks + character.dealt + character.healed
        for action, events in group_by(all_events, lambda event: event.action).items():
            type_counts = Counter(event.type for event in events)
            hits = sum(event.outcome in ("hit", "critical") for event in events)
            healed, dealt = sum_field(events, "restored"), sum_field(events, "dealt")
            uses = type_counts["acted"]
            yield (
                character.name,
                action,
                uses,
                type_counts["attacked"],
                hits,
                healed,
                approximate_ratio(dealt, uses),
                dealt,
            )


def compute_healing(selection):
    for character in selection.characters.values():
        healed, granted, received = (
            sum_field(e, "restored")
            for e in (character.healed, character.granted, character.received)
        )
        yield (
            character.name,
            len(character.healed),
            healed,
            sum_field(character.healed, "rolled") - healed,
            granted,
            received,
        )


def compute_kills(selection):
    for character in selection.characters.values():
        yield (
            character.name,
            character.fights,
            len(character.kills),
            len(character.defeats),
            len(character.deaths),
        )


def compute_death_recap(selection):
    for member in selection.members:
        for recap in member.recaps:
            for e in recap.changes:
                location = member.fight.name, member.who, recap.defeat.round, e.round, e.step
                source = None if (e.type, e.source) == ("damaged", member.who) else e.source
                yield *location, source, e.action, e.get("restored", 0) - e.get("dealt", 0), e.hp


def compute_conditions(selection):
    for character in selection.characters.values():
        for condition, periods in group_by(
            character.condition_periods, lambda period: period[0]
        ).items():
            lengths = [rounds for _, rounds in periods]
            yield character.name, condition, len(lengths), max(lengths), sum(lengths)


def compute_records(selection):
    def list_candidates(get_values):
        return [
            (value, member.who, member.fight, number)
            for member in selection.members
            for value, number in get_values(member)
        ]

    candidates_by_record = {
        "biggest hit": list_candidates(lambda member: [(e.dealt, e.round) for e in member.dealt]),
        "most damage in a round": list_candidates(
            lambda member: [(dealt, n) for n, dealt in member.rounds.items()]
        ),
        "most damage in a fight": list_candidates(
            lambda member: [(sum_field(member.dealt, "dealt"), None)]
        ),
        "most overkill": list_candidates(
            lambda member: [(e.overkill or 0, e.round) for e in member.dealt]
        ),
        "most kills in a fight": list_candidates(lambda member: [(len(member.kills), None)]),
        "biggest hit taken": list_candidates(
            lambda member: [(e.dealt, e.round) for e in member.taken]
        ),
        "biggest heal": list_candidates(
            lambda member: [(e.restored, e.round) for e in member.healed]
        ),
        "most rounds in a fight": [
            (fight.rounds, None, fight, None) for fight in selection.member_fights
        ],
    }
    for record, candidates in candidates_by_record.items():
        candidates.sort(
            key=lambda row: (-row[0], selection.fights.index(row[2]), row[3] or 0, row[1] or "")
        )
        for value, who, fight, number in candidates[:1]:
            if value > 0:
                yield record, value, who, fight.name, number


def compute_fights(selection):
    for fight in selection.member_fights:
        members = [member for member in selection.members if member.fight is fight]
        defeat_count = sum(len(member.defeats) for member in members)
        taken = sum(sum_field(member.taken, "dealt") for member in members)
        yield (
            fight.name,
            fight.date,
            fight.rules,
            fight.ended,
            fight.winner,
            fight.rounds,
            len(members),
            defeat_count,
            taken,
        )


def compute_totals(combatant):
    healed = sum_field(combatant.healed, "restored")
    return healed, sum_field(combatant.taken, "dealt"), sum_field(combatant.dealt, "dealt")


def compute_fight_summary(selection):
    for member in selection.members:
        state = member.who, member.side, member.status, member.hp, member.max_hp
        yield (
            member.fight.name,
            *state,
            len(member.rounds),
            len(member.kills),
            *compute_totals(member),
        )


def compute_career(selection):
    for character in selection.characters.values():
        wins = len(
            {
                member.fight.name
                for member in character.members
                if member.side == member.fight.winner
            }
        )
        dates = [member.fight.date for member in character.members]
        counts = len(character.rounds), len(character.kills), len(character.defeats)
        yield (
            character.name,
            character.fights,
            wins,
            min(dates),
            max(dates),
            *counts,
            *compute_totals(character),
        )


def compute_dice_faces(selection):
    known_dice = (die for die in selection.iterate_dice() if die.face)
    for (sides, mode), dice in group_by(known_dice, lambda die: (die.sides, die.mode)).items():
        counts = Counter(die.face for die in dice)
        for face in range(1, sides + 1) if sides <= 100 else counts:
            yield f"d{sides}", mode, face, approximate_ratio(len(dice), sides), counts[face]


def compute_chi_square_tail(statistic, degrees_of_freedom):
    """Use the closed forms for 1 and 2 degrees of freedom, and the recurrence from k to k + 2."""
    x = statistic / 2
    if x == 0:
        return 1
    tail, a = (math.erfc(math.sqrt(x)), 0.5) if degrees_of_freedom % 2 else (math.exp(-x), 1)
    while a < degrees_of_freedom / 2:
        tail, a = tail + math.exp(a * math.log(x) - x - math.lgamma(a + 1)), a + 1
    return tail


def compute_dice_luck(selection):
    for (who, sides, mode), dice in group_by(
        selection.iterate_dice(), lambda die: (die.who, die.sides, die.mode)
    ).items():
        counts = Counter(die.face for die in dice if die.face)
        kept = Counter(die.face for die in dice if die.kept)
        p, verdict = None, f"too few: needs {5 * sides - counts.total()} more"
        if (expected_count := counts.total() / sides) >= 5:
            statistic = sum(
                (counts[face] - expected_count) ** 2 / expected_count
                for face in range(1, sides + 1)
            )
            tail = compute_chi_square_tail(statistic, sides - 1)
            verdict = "suspect" if tail < 0.001 else "unusual" if tail < 0.01 else "looks fair"
            p = approximate_ratio(tail, 1, 4)
        means = approximate_ratio(sum_field(dice, "value"), len(dice)), (sides + 1) / 2
        yield who, f"d{sides}", mode, len(dice), *means, kept[sides], kept[1], p, verdict
