"""The JSON Schema of a stored step, from the types that decode it."""

from collections.abc import Sequence
from typing import Any

import msgspec

from ..events.steps import create_step_type
from ..events.store.schema import FORMAT_VERSION
from ..rulesets.registry import BUILT_IN, load_ruleset


def build_step_schema(rules: Sequence[str] = BUILT_IN) -> dict[str, Any]:
    """Return one schema that accepts a step of any ruleset in `rules`."""
    step_types = {name: create_step_type(load_ruleset(name).event_types) for name in rules}
    references, definitions = msgspec.json.schema_components(step_types.values())
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"A step of a combatlog fight, format version {FORMAT_VERSION}",
        "anyOf": list(references),
        "$defs": definitions,
    }
    # The name that msgspec generates for a step type lists every event type.
    text = msgspec.json.encode(schema).decode()
    for name, reference in zip(step_types, references, strict=True):
        key = reference["$ref"].rpartition("/")[2]
        for generated_name in (definitions[key]["title"], key):
            text = text.replace(f'{generated_name}"', f'{name}_step"')
    return msgspec.json.decode(text)
