"""Random legal play in any ruleset, derived from its actions' parameter structs."""

import os
import random
import tomllib

from msgspec import inspect, to_builtins

from combatlog import Campaign, Refused
from combatlog.engine.parsing.roster import get_starter_roster_path
from combatlog.events.dice import parse
from combatlog.rulesets.actions import get_parameter_fields
from combatlog.rulesets.introspection import get_literal_options, get_name_kind
from combatlog.rulesets.registry import BUILT_IN, load_ruleset
from support.fights import ROSTERS

ALL_RULES = BUILT_IN
TEST_SEEDS = range(int(os.environ.get("COMBATLOG_TEST_SEEDS", "6")))


def list_rosters(rules):
    """Return the paths of the starter roster and of the ruleset's test rosters."""
    return [get_starter_roster_path(load_ruleset(rules)), *sorted(ROSTERS.glob(f"{rules}*.toml"))]


def load_roster(rules, seed):
    rosters = list_rosters(rules)
    return tomllib.loads(rosters[seed % len(rosters)].read_text(encoding="utf-8"))


def play_random_fight(rules, seed, *, campaign=None, dice=None, steps=60, with_rulings=True):
    """Return a fight of about `steps` steps. `with_rulings` adds undo and redo too."""
    player = RandomPlayer(rules, seed, campaign=campaign, dice=dice, with_rulings=with_rulings)
    while player.fight.step < steps and not player.fight.state.over:
        player.play_step()
    return player.fight


class RandomPlayer:
    """Plays in `fight`, or else in a new one."""

    def __init__(self, rules, seed, *, campaign=None, dice=None, with_rulings=True, fight=None):
        self.rng = random.Random(f"{rules} {seed}")
        self.with_rulings = with_rulings
        self.fight = fight or (campaign or Campaign()).new_fight(
            f"{rules} {seed}",
            rules,
            load_roster(rules, seed),
            dice=dice or self.rng.choice(["engine", "table"]),
            seed=str(seed),
        )

    def play_step(self):
        """Play one step. Only a random command may be refused: no answer, tactic or `next`."""
        fight, draw = self.fight, self.rng.random
        if (
            self.with_rulings
            and draw() < 0.15
            and (step := _retry_command(self.make_random_ruling))
        ):
            return step
        if question := next(iter(fight.view(refresh=False).questions), None):
            return fight.answer(self.choose_answer(question))
        if fight.state.over:
            return fight.note("all quiet")
        if draw() < 0.4 and (step := _retry_command(self.do_random_action, attempt_count=12)):
            return step
        if draw() < 0.9:
            for who in fight.ruleset.get_awaited(fight.state):
                if command := fight.ruleset.tactic(fight.state, who):
                    return fight.execute(command)
        return fight.next()

    def choose_answer(self, question):
        if question.options:
            return self.rng.choice(question.options)
        roll = parse(question.dice).throw(lambda sides: self.rng.randint(1, sides))
        return ",".join(map(str, roll.faces))

    def do_random_action(self):
        fight, choose = self.fight, self.rng.choice
        actor = choose(fight.ruleset.get_awaited(fight.state) or list(fight.state.combatants))
        name, action = choose(list(fight.ruleset.get_actions(fight.state).items()))
        params = {
            key: self._choose_value(field.type)
            for key, field in get_parameter_fields(action.parameters).items()
            if field.required or self.rng.random() < (0.8 if key == "target" else 0.2)
        }
        return fight.do(actor, name, **params)

    def make_random_ruling(self):
        fight, choose, randint = self.fight, self.rng.choice, self.rng.randint
        who, other = (choose(list(fight.state.combatants)) for _ in range(2))
        return choose(
            [
                lambda: fight.undo(randint(1, 3)),
                lambda: fight.undo(),
                lambda: fight.redo(),
                lambda: fight.note("a remark"),
                lambda: fight.damage(who, choose([3, "1d6"]), by=choose([None, other])),
                lambda: fight.heal(who, choose([4, "1d4"]), temp=choose([False, False, True])),
                lambda: fight.effect(
                    who, choose(["blessed", "prone"]), rounds=choose([None, 1, 2])
                ),
                lambda: fight.end_effect(who, "blessed"),
                lambda: fight.roll("2d20kh1+3", by=who, purpose="perception"),
                lambda: choose([fight.hide, fight.reveal])(who),
                lambda: self._remove_combatant(who),
                lambda: self._add_copy(who),
            ]
        )()

    def _choose_value(self, field_type):
        choose, state = self.rng.choice, self.fight.state
        if get_name_kind(field_type) in ("combatant", "group"):
            return choose(list(state.combatants))
        if get_name_kind(field_type) == "dice":
            return choose(["1d6", "2d4+1"])
        if options := get_literal_options(field_type):
            return choose(options)
        while isinstance(field_type, inspect.Metadata | inspect.UnionType):
            is_metadata = isinstance(field_type, inspect.Metadata)
            field_type = field_type.type if is_metadata else field_type.types[0]
        if isinstance(field_type, inspect.IntType):
            return choose([-2, 0, 1, 2, 5, 10, 15, 25])
        if isinstance(field_type, inspect.TupleType):
            return [self.rng.randint(-1, 8) for _ in field_type.item_types]
        return choose(_collect_strings(state))

    def _remove_combatant(self, who):
        if not self.fight.state.get_allies(who):
            raise Refused("the last member of a side must stay")
        return self.fight.remove(who)

    def _add_copy(self, who):
        model = self.fight.state[who]
        stats = {key: value for key, value in to_builtins(model.sheet).items() if value is not None}
        if model.at:
            stats["at"] = [self.rng.randint(-1, 8), self.rng.randint(-1, 8)]
        return self.fight.add(name=f"Newcomer {self.fight.step}", side=model.side, **stats)


def _retry_command(submit_command, attempt_count=1):
    """Return the first step that is accepted, or None."""
    for _ in range(attempt_count):
        try:
            return submit_command()
        except Refused:
            continue
    return None


def _collect_strings(state):
    """Return the strings in the stat blocks and settings, such as weapon and spell names."""
    strings = ["none"]

    def visit_value(value, *, include_keys):
        if isinstance(value, str):
            strings.append(value)
        elif isinstance(value, dict):
            strings.extend(value if include_keys else ())
            visit_value(list(value.values()), include_keys=True)
        elif isinstance(value, list | tuple):
            for item in value:
                visit_value(item, include_keys=isinstance(value, list))

    for record in (state.settings, *(c.sheet for c in state.combatants.values())):
        visit_value(to_builtins(record), include_keys=False)
    return strings
