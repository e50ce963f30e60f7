"""An event-sourced combat engine for tabletop role-playing games. Start with `Campaign`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api import *  # noqa: F403
else:
    # The API loads on first use, so that `__main__` can tune garbage collection before it does.

    def __getattr__(name: str) -> object:
        api = import_module(".api", __name__)
        globals().update({key: getattr(api, key) for key in ("__all__", *api.__all__)})
        if name not in globals():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*__getattr__("__all__"), *globals()})
