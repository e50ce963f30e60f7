"""Verification of hashes, dice, outcomes and authors."""
