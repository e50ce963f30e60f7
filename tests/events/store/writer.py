"""A process that adds steps to a campaign, and prints a line for each once it is stored."""

import os
import random
import sys
import time
from contextlib import nullcontext
from hashlib import sha256

from combatlog import Campaign, FightMovedOn, Refused
from support.internals import get_aggregate, read_bodies
from support.random_play import RandomPlayer


def acknowledge_step(fight, step):
    digest = sha256(read_bodies(fight)[step - 1]).hexdigest()
    os.write(1, f"{get_aggregate(fight).id} {step} {digest}\n".encode())


def play_until_killed(campaign, seed):
    """Continue the fight of the previous writer, and then start others."""
    fight = campaign.fight()
    os.write(1, b"ready\n")
    acknowledge_step(fight, fight.note("🐉" * (seed % 400 + 1) * 25).step)
    for fight_seed in range(seed * 1_000, (seed + 1) * 1_000):
        player = RandomPlayer("spherus", fight_seed, campaign=campaign)
        acknowledge_step(player.fight, 1)
        for _ in range(30):
            acknowledge_step(player.fight, player.play_step().step)


def play_concurrently(campaign, seed, remaining_count):
    """Add `remaining_count` steps to a fight that other processes write to."""
    fight, generator = campaign.fight(), random.Random(seed)
    os.write(1, b"ready\n")
    sys.stdin.read()
    while remaining_count:
        try:
            with fight.expecting(fight.step) if generator.random() < 0.3 else nullcontext():
                step = _play_random_step(fight, generator)
        except (FightMovedOn, Refused):
            fight.view()
        else:
            acknowledge_step(fight, step.step)
            remaining_count -= 1
            time.sleep(generator.uniform(0, 0.03))  # Lets another writer take the lock.


def _play_random_step(fight, generator):
    if (sample := generator.random()) < 0.1:
        return fight.undo()
    if sample < 0.3:
        return fight.note(f"note {generator.random()}")
    if fight.view(refresh=False).questions:
        return fight.answer(generator.randint(1, 6))
    return fight.roll("1d6", by=generator.choice(["Ash", "Ogre"]))


if __name__ == "__main__":
    mode, path, *numbers = sys.argv[1:]
    run_writer = {"kill": play_until_killed, "race": play_concurrently}[mode]
    run_writer(Campaign(path), *map(int, numbers))
