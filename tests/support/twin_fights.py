"""Two fights that get the same public commands, and differ only in secrets.

Each secret step in the variant is matched by a secret note in the control, so the step numbers
and, with a fixed clock, the times are equal too.
"""

import copy
import random
from contextlib import suppress
from datetime import UTC, datetime

from msgspec import to_builtins
from msgspec.structs import replace

from combatlog import Campaign, CombatlogError, Fight, Refused
from combatlog.events import commands
from combatlog.events import vocabulary as events
from combatlog.projections.status import get_health_word

from .internals import get_aggregate, get_history
from .random_play import RandomPlayer, load_roster

SECRET_KINDS = ("hidden_combatant", "vague_stats", "declarations", "history")
FIGHT_NAME, PLAYER, HIDDEN_NAME = "ambush", "ann", "Lurker"

_OUTCOME_FIELDS = {
    events.Acted: ("who", "action", "target"),
    events.Attacked: ("source", "target", "outcome"),
    events.Damaged: ("source", "target", "dealt"),
    events.Healed: ("source", "target"),
    events.Moved: ("who", "feet", "to"),
    events.ConditionGained: ("who", "condition", "rounds"),
    events.ConditionLost: ("who", "condition"),
    events.StatChanged: ("who", "stat"),
    events.OrderSet: (),
}
_PLAYER_SIDE_OUTCOME_FIELDS = {
    events.Rolled: ("who", "dice", "faces"),
    events.Checked: ("who", "passed"),
    events.Chose: ("who", "option"),
}


class DivergedError(Exception):
    """A secret has changed a public outcome, so the fights can no longer be compared."""


class TwinFights:
    def __init__(self, rules, seed, secret_kinds, paths=(None, None)):
        self.rng = random.Random(f"{rules} {seed}")
        self._secret_kinds = secret_kinds
        self.campaigns = [Campaign(path, clock=_read_fixed_clock) for path in paths]
        self.secret_count = 0
        self.control, self.variant = self._start_fights(rules, seed)
        mirror = _MirroredFight(self.control, self._execute_in_both)
        self.player = RandomPlayer(rules, seed, fight=mirror)

    def play_steps(self, step_count, compare=lambda: None):
        """Call `compare` whenever the fights must look the same to a player.

        Return the number of steps that were played before a secret changed a public outcome.
        """
        self._compare, completed_count = compare, 0
        with suppress(DivergedError):
            self._finish_step()
            while completed_count < step_count:
                self.player.play_step()
                if self.rng.random() < 0.4:
                    self._add_secret()
                    self._finish_step()
                completed_count += 1
        return completed_count

    def _start_fights(self, rules, seed):
        roster = load_roster(rules, seed)
        first = roster["combatant"][0]
        first["player"], self._player_side = PLAYER, first["side"]
        variant_roster = copy.deepcopy(roster)
        foe = self.rng.choice(
            [entry for entry in variant_roster["combatant"] if entry["side"] != first["side"]]
        )
        dice = "table" if seed % 2 else "engine"
        seeds = ("a", "b" if dice == "table" and "history" in self._secret_kinds else "a")
        control = self.campaigns[0].new_fight(FIGHT_NAME, rules, roster, dice=dice, seed=seeds[0])
        if "hidden_combatant" in self._secret_kinds:
            variant_roster["combatant"].append(_create_hidden_entry(foe))
            self.secret_count += 1
        variant = self.campaigns[1].new_fight(
            FIGHT_NAME, rules, variant_roster, dice=dice, seed=seeds[1]
        )
        return control, variant

    def _execute_in_both(self, command):
        """Try `command` as the player, and then as the game master."""
        if isinstance(command, commands.Do):
            # Otherwise the control's round would resolve while the variant's waits for Lurker.
            command = replace(command, defer=True)
        for viewer in (PLAYER, None):
            results = self._execute_as(viewer, command)
            is_refused = [isinstance(result, CombatlogError) for result in results]
            if all(is_refused) and viewer:
                assert describe_error(results[0]) == describe_error(results[1])
            elif all(is_refused):
                raise results[0]
            elif any(is_refused):
                # Only the game master may find out why.
                assert not viewer or results[is_refused.index(True)].code == "reason_withheld"
                raise DivergedError
            else:
                break
        self._finish_step()
        return results[0]

    def _execute_as(self, viewer, command):
        variant_result = _try_command(self.variant, command, viewer)
        if isinstance(command, commands.Next) and self._is_hidden_turn():
            # Until the hidden turn ends, the variant must look as if `next` had not been sent.
            self._pad_control()
            if self._get_outcomes(self.control)[0] == self._get_outcomes(self.variant)[0]:
                self._compare()
            self.variant.next()
        return _try_command(self.control, command, viewer), variant_result

    def _is_hidden_turn(self):
        status = self.variant.status()
        return status.turn == HIDDEN_NAME and not status.waiting

    def _finish_step(self):
        while True:
            questions = self.variant.status().questions
            if question := next((q for q in questions if q.who == HIDDEN_NAME), None):
                answer = self._create_variant_player().choose_answer(question)
                self.variant.answer(answer, question=question.id)
            elif self._is_hidden_turn():
                self.variant.next()
            else:
                break
        self._pad_control()
        # The `next` that ends a hidden turn follows a player's step, and so prevents its undo.
        if len({get_history(fight).steps[-1].author for fight in (self.control, self.variant)}) > 1:
            self.variant.note("padding", secret=True)
            self._pad_control()
        if self._get_outcomes(self.control) != self._get_outcomes(self.variant):
            raise DivergedError
        self._compare()

    def _pad_control(self):
        while self.control.step < self.variant.step:
            self.control.note("padding", secret=True)

    def _create_variant_player(self):
        return RandomPlayer("", self.rng.random(), with_rulings=False, fight=self.variant)

    def _get_outcomes(self, fight):
        """Return what anyone at the table sees happen, taken from the game master's own view."""
        state, status = fight.state, fight.status()
        everyone = state.departed | state.combatants
        allies = {name for name, c in everyone.items() if c.side == self._player_side}
        outcomes = []
        for event in (event for step in fight.steps() for event in step.events):
            subject = getattr(event, "who", None) or getattr(event, "target", None)
            fields = _OUTCOME_FIELDS | (_PLAYER_SIDE_OUTCOME_FIELDS if subject in allies else {})
            if subject != HIDDEN_NAME and fields.get(type(event)):
                outcomes.append([type(event), *(getattr(event, f) for f in fields[type(event)])])
            if isinstance(event, events.Noted) and not event.secret:
                outcomes.append(event.text)
            if isinstance(event, events.Damaged | events.Healed) and subject != HIDDEN_NAME:
                outcomes.append(get_health_word(event.hp, everyone[subject].max_hp))
            if isinstance(event, events.OrderSet) and event.order != (HIDDEN_NAME,):
                order = [name for name in event.order if name != HIDDEN_NAME]
                outcomes += [order] if order not in outcomes[-1:] else []
        combatants = [
            (c.name, c.health, c.conditions, c.at, c.name in allies and c.hp)
            for c in status.combatants
            if c.name != HIDDEN_NAME
        ]
        questions = [(q.who, q.dice, q.options) for q in status.questions]
        awaited = [name for name in status.awaited if name != HIDDEN_NAME]
        position = (status.round, status.segment, status.turn, status.over)
        return outcomes, combatants, questions, awaited, position

    def _add_secret(self):
        add_secret = {
            "hidden_combatant": self._change_hidden_combatant,
            "vague_stats": self._change_vague_stat,
            "declarations": self._change_declaration,
            "history": self._change_history,
        }[self.rng.choice(self._secret_kinds)]
        with suppress(Refused):
            self.secret_count += bool(add_secret())

    def _list_foes(self):
        combatants = self.variant.state.combatants.values()
        return [c for c in combatants if c.side != self._player_side and c.name != HIDDEN_NAME]

    def _change_hidden_combatant(self):
        fight = self.variant
        return self.rng.choice(
            [
                lambda: fight.damage(HIDDEN_NAME, 1, by="nobody"),
                lambda: fight.heal(HIDDEN_NAME, 2, by=HIDDEN_NAME),
                lambda: fight.effect(HIDDEN_NAME, "invisible", rounds=1),
                lambda: fight.roll("1d20", by=HIDDEN_NAME, purpose="stealth"),
                lambda: fight.set(HIDDEN_NAME, temp_hp=7),
                lambda: self._declare_random_action(HIDDEN_NAME),
            ]
        )()

    def _change_vague_stat(self):
        foe = self.rng.choice(self._list_foes())
        stats = to_builtins(foe.sheet)
        secret_stats = stats.keys() - set(self.variant.ruleset.public_stats)
        stat = self.rng.choice(sorted(k for k in secret_stats if type(stats[k]) is int))
        # Both get a `set`, because players are told which stat has changed.
        values = (stats[stat], stats[stat] + self.rng.choice([-1, 1]))
        self.variant.execute(commands.SetStats((foe.name,), {stat: values[1]}))
        return self.control.execute(commands.SetStats((foe.name,), {stat: values[0]}))

    def _change_declaration(self):
        """Have a foe declare something else, compare, and restore the declaration."""
        fight = self.variant
        declared = [foe.name for foe in self._list_foes() if foe.name in fight.state.intentions]
        if not declared:
            return False
        self._declare_random_action(self.rng.choice(declared))
        self._finish_step()
        fight.undo()
        self.control.undo()
        return True

    def _declare_random_action(self, who):
        actions = [action for action in self.variant.list_available_actions(who) if action.enabled]
        if not actions:
            raise Refused(f"{who} has no enabled action")
        action = self.rng.choice(actions)
        variant = self.rng.choice(action.variants)
        target = self.rng.choice(variant.targets)
        command = commands.Do((who,), action.name, target, variant.params, defer=True)
        return self.variant.execute(command)

    def _change_history(self):
        fight = self.variant
        match self.rng.choice(["note", "undone step", "what-if"]):
            case "note":
                fight.note("the floor is a trapdoor", secret=True)
            case "undone step":
                self._create_variant_player().play_step()
                self.control.note("padding", secret=True)
                fight.undo()
                self.control.undo()
            case _:
                what_if = fight.fork(f"what if {fight.step} {self.secret_count}")
                what_if.reveal("*", vague=False)
        return True


class _MirroredFight(Fight):
    """Reads from `fight`, and passes every command to `execute_command`."""

    def __init__(self, fight, execute_command):
        super().__init__(get_aggregate(fight))
        self.execute = execute_command


def describe_error(error):
    return type(error), error.code, str(error), error.parameters


def _try_command(fight, command, viewer):
    try:
        return fight.execute(command, viewer)
    except CombatlogError as error:
        return error


def _create_hidden_entry(foe):
    entry = {key: value for key, value in foe.items() if key not in ("count", "group")}
    entry |= {"name": HIDDEN_NAME, "hidden": True}
    return entry | ({"at": [-9, -9]} if "at" in entry else {})


def _read_fixed_clock():
    return datetime(2025, 6, 1, 20, 0, tzinfo=UTC)
