"""Assertions on errors. Codes and parameters are stable, and messages are not."""

from contextlib import contextmanager

import pytest

from combatlog import CombatlogError


@contextmanager
def expect_error(code, /, **parameters):
    with pytest.raises(CombatlogError) as caught:
        yield caught
    error = caught.value
    assert error.code == code, str(error)
    assert {key: error.parameters.get(key) for key in parameters} == parameters, str(error)
