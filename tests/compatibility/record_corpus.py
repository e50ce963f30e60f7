"""Records the compatibility corpus in `corpus/` by seeded random play.

This script runs against the release, commit 9738766, and not against the current code. Copy it,
`support/third_party.py` and `support/scuffle/` into a checkout of that commit, and run there:

    PYTHONPATH=tests python tests/compatibility/record_corpus.py OUTPUT_DIRECTORY

The recorded files represent users' data, so they are never recorded again.
"""

import json
import lzma
import re
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import to_builtins

from combatlog import Campaign, Refused
from combatlog.events.commands import Damage, Heal, SetStats
from combatlog.events.vocabulary import Asked, Remarked
from combatlog.rulesets.registry import BUILT_IN
from support.random_play import RandomPlayer
from support.terminal import Terminal
from support.third_party import install_scuffle

FULL_FIGHT_COUNT = 3
STEP_COUNT = 70
CANDIDATE_COUNTS = {"scarik": 700, "ibase": 900, "spherus": 200, "sns": 400}
DEFAULT_CANDIDATE_COUNT = 100
REFUSAL_REMARK = re.compile(r"(does nothing|loses the action|gains nothing) \(")
CONDITIONS = ["prone", "disarmed", "unconscious", "dead", "wounded", "dying", "fleeing", "fled"]
CONDITIONS += ["cornered", "surprised", "inspired", "paralysed", "asleep", "melancholy"]
INVALIDATING_STATS = [
    {"healed_today": True},
    {"spells": []},
    {"spells": ["spark"]},
    {"oil": 0},
    {"cleric_level": 0},
    {"weapon": "unarmed"},
    {"mount": "none"},
    {"mount": "rouncey"},
    {"distance": 500},
    {"distance": 0},
    {"psi": 0},
]


class CorpusPlayer(RandomPlayer):
    """Adds group actions, amendments and the remaining kinds of ruling to `RandomPlayer`."""

    def play(self):
        sample = self.chance.random()
        if self.fight.state.intentions and self.chance.random() < 0.35:
            step = self._guess(self._invalidate_intention, tries=4)
        elif sample < 0.04:
            step = self._guess(self._amend_step, tries=3)
        elif sample < 0.24:
            step = self._guess(self._apply_ruling)
        elif sample < 0.5:
            step = self._guess(self._declare_action, tries=20)
        else:
            step = None
        return step or super().play()

    def play_until(self, step_number):
        with suppress(Refused):
            while self.fight.step < step_number and not self.fight.state.over:
                self.play()
        for _ in range(3 * self.fight.state.over):
            self._guess(self._declare_action, tries=10)
            self._guess(self._apply_ruling)

    def _declare_action(self):
        """Declare a random action for one combatant or several."""
        fight, state = self.fight, self.fight.state
        names = list(fight.ruleset.awaited(state) or state.combatants)
        side = state[self.chance.choice(names)].side
        actors = self.chance.choice([None, side, [n for n in names if state[n].side == side]])
        fight.do = lambda actor, *args, **params: type(fight).do(
            fight, actors or actor, *args, **params
        )
        try:
            return self._any_action()
        finally:
            del fight.do

    def _invalidate_intention(self):
        """Find a ruling that makes a declared intention illegal, so its refusal gets stored."""
        fight, choose = self.fight, self.chance.choice
        declared = choose(list(fight.state.intentions.values()))
        other_targets = declared.params.get("also", [])
        name = choose([declared.who, declared.target or declared.who, *other_targets])
        combatant = fight.state.combatants.get(name)
        if combatant is None or fight.position.action:
            raise Refused("no ruling is possible")
        stat, value = choose(list(to_builtins(combatant.sheet).items()))
        empty_value = dict.fromkeys(value, 0) if isinstance(value, dict) else type(value or 0)()
        step = choose(
            [
                lambda: fight.set(name, **{stat: empty_value}),
                lambda: fight.set(name, **{stat: empty_value}),
                lambda: fight.set(name, **choose(INVALIDATING_STATS)),
                lambda: fight.set(name, **choose(INVALIDATING_STATS)),
                lambda: fight.effect(name, choose(CONDITIONS)),
                lambda: fight.end_effect(name, choose(combatant.conditions or CONDITIONS)),
                lambda: fight.set(name, hp=combatant.max_hp),
            ]
        )()
        state, ruleset = fight.state, fight.ruleset
        if fight.position.action or declared.who not in state.intentions:
            return step
        if ruleset.allows(state, ruleset.intention(state, declared.who, declared)):
            return step if declared.action == "cast" else fight.undo()
        return fight.next()

    def _amend_step(self):
        fight, choose = self.fight, self.chance.choice
        name = choose(list(fight.state.combatants))
        instead = fight.instead
        corrections = [None, instead.next(), instead.damage(name, "1d4"), instead.answer(3)]
        step, correction = choose(
            [(choose(fight.timeline.live[-6:]).step, command) for command in corrections]
            + [(1, instead.set(name, hp=self.chance.randint(8, 30)))]
        )
        return fight.amend(step, correction, drop_illegal=True)

    def _apply_ruling(self):
        fight, choose, randint = self.fight, self.chance.choice, self.chance.randint
        target, source = (choose(list(fight.state.combatants.values())) for _ in range(2))
        name, wildcard = target.name, f"{target.side}*"
        sheet = to_builtins(source.sheet)
        stat, value = choose([item for item in sheet.items() if item[1] is not None])
        return choose(
            [
                lambda: fight.set(name, hp=randint(0, target.max_hp)),
                lambda: fight.set(name, max_hp=max(1, target.max_hp + randint(-6, 6))),
                lambda: fight.set(choose([name, wildcard]), initiative=randint(1, 40)),
                lambda: fight.set(name, temp_hp=randint(0, 4)),
                lambda: fight.set(name, at=[randint(0, 8), randint(0, 8)]),
                lambda: fight.set(name, **{stat: value}),
                lambda: fight.set(name, **{stat: value}),
                lambda: fight.damage(name, target.max_hp + randint(-2, 6)),
                lambda: fight.damage(wildcard, choose([2, "1d4"]), by=choose([None, source.name])),
                lambda: fight.heal(choose([name, wildcard]), 5, by=choose([None, source.name])),
                lambda: fight.effect(name, choose(CONDITIONS)),
                lambda: fight.end_effect(name, choose(target.conditions or CONDITIONS)),
                lambda: fight.reveal(name, vague=choose([True, False])),
                lambda: fight.note("a secret remark", secret=True),
                lambda: fight.next(whole_round=True),
            ]
        )()


def record_full_fight(campaign, rules, seed):
    """Record a fight, a fork of it, a fork of that fork, and a fight with its survivors."""
    player = CorpusPlayer(rules, seed, campaign=campaign, dice=["engine", "table"][seed % 2])
    player.play_until(STEP_COUNT)
    parent = player.fight
    if seed == 0:
        player.fight = parent.fork(f"{rules} fork", at=min(15, parent.step))
        player.play_until(player.fight.step + 12)
        player.fight = player.fight.fork(f"{rules} nested fork")
        player._guess(lambda: player.fight.undo(3))
        player.play_until(player.fight.step + 8)
    with suppress(Refused):
        player.fight = campaign.new_fight(
            f"{rules} carry {seed}", rules, carry=parent.name, seed="c"
        )
        player.play_until(8)
    if seed == 2:
        with suppress(Refused):
            parent.end()


def iterate_features(fight):
    """Yield (step number, feature) for each behaviour that the corpus must contain."""
    steps = fight.history()
    names = {getattr(event, "who", "") for step in steps for event in step.events} - {""}
    name_pattern = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    refusal = None
    for step in steps:
        command = step.command
        yield step.step, type(command).__name__
        if isinstance(command, Damage | Heal):
            yield step.step, (type(command).__name__, bool(command.by), len(command.targets) > 1)
        if isinstance(command, SetStats):
            for stat in sorted({"hp", "current_hp", "temp_hp", "initiative"} & {*command.stats}):
                yield step.step, ("set", stat)
        for event in step.events:
            yield step.step, type(event).__name__
            if isinstance(event, Remarked) and (match := REFUSAL_REMARK.match(event.text)):
                refusal = match[1]
                text = re.sub(r"\d+", "N", re.sub(name_pattern, "X", event.text))
                yield step.step, ("refusal", re.sub(r"X cannot [\w -]+?:", "X cannot ACT:", text))
        if step.events and isinstance(question := step.events[-1], Asked):
            yield step.step, ("open", "choice" if question.options else "roll", refusal)
        else:
            refusal = None


def record_rare_features(campaign, rules):
    """Add the shortest fight prefix for each feature that no recorded fight has."""
    shortest = {}
    for seed in range(FULL_FIGHT_COUNT, CANDIDATE_COUNTS.get(rules, DEFAULT_CANDIDATE_COUNT)):
        player = CorpusPlayer(rules, seed)
        player.play_until(STEP_COUNT)
        for step_number, feature in iterate_features(player.fight):
            if feature not in shortest or step_number < shortest[feature][0]:
                shortest[feature] = (step_number, player.fight)
    covered = {
        feature
        for summary in campaign.fights()
        if summary.rules == rules
        for _, feature in iterate_features(campaign.fight(summary.name))
        if feature[0] != "open"
    }
    by_length = sorted(shortest.items(), key=lambda item: -item[1][0])
    for feature, (step_number, fight) in by_length:
        if feature not in covered:
            name = f"{fight.name} to {step_number}"
            first_body = fight.bodies[0].replace(
                f'"{fight.name}"'.encode(), f'"{name}"'.encode(), 1
            )
            campaign.log.add_fight(name, [first_body, *fight.bodies[1:step_number]])
            covered.update(
                stored_feature
                for number, stored_feature in iterate_features(campaign.fight(name))
                # An open question counts only in the last step of a fight.
                if stored_feature[0] != "open" or number == step_number
            )
    for feature in sorted(map(str, covered)):
        if "refusal" in feature or "open" in feature:
            print(rules, feature)


def record_corpus(output_directory, terminal):
    with Campaign(terminal.campaign) as campaign:
        for rules in (*BUILT_IN, "scuffle"):
            for seed in range(FULL_FIGHT_COUNT):
                record_full_fight(campaign, rules, seed)
            record_rare_features(campaign, rules)
    expected = {}
    for fight in terminal.json("audit --json")["fights"]:
        name, middle_step = fight["name"], (fight["steps"] + 1) // 2
        expected[name] = {
            "receipt": fight["receipt"],
            "status": terminal.json("status --json -f", name),
            "middle_status": terminal.json(f"status --json --at {middle_step} -f", name),
        }
    contents = {
        "campaign.combatlog": terminal.campaign.read_bytes(),
        "export.jsonl": terminal("export -").encode(),
        "expected.json": json.dumps(expected, indent=1).encode(),
    }
    for file_name, content in contents.items():
        (output_directory / f"{file_name}.xz").write_bytes(lzma.compress(content))
    print(len(expected), "fights,", sum(e["status"]["step"] for e in expected.values()), "steps")


if __name__ == "__main__":
    with install_scuffle(), TemporaryDirectory() as working_directory:
        record_corpus(Path(sys.argv[1]), Terminal(Path(working_directory)))
