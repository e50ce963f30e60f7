"""Compares today's JSON with an earlier release's. New keys may be added, and none changed."""


def select_released_fields(actual, expected):
    """Return `actual` without the object keys that `expected` lacks, at every depth."""
    if isinstance(actual, dict) and isinstance(expected, dict):
        shared_keys = [key for key in expected if key in actual]
        return {key: select_released_fields(actual[key], expected[key]) for key in shared_keys}
    if isinstance(actual, list) and isinstance(expected, list) and len(actual) == len(expected):
        return list(map(select_released_fields, actual, expected))
    return actual
