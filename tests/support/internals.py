"""Access to what the public API encapsulates, for tests of the layers below it."""

from combatlog import Campaign


def get_store(campaign_or_fight):
    if isinstance(campaign_or_fight, Campaign):
        return campaign_or_fight._store
    return get_aggregate(campaign_or_fight).store


def get_aggregate(fight):
    return fight._aggregate


def get_history(fight):
    return fight._aggregate.history


def read_bodies(fight):
    """Return the stored bytes of each step."""
    return get_store(fight).read_bodies(get_aggregate(fight).id)
