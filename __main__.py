"""The entry point of the `combatlog` process."""

import atexit
import gc


def run() -> None:
    # With the default threshold, garbage collection takes a tenth of a short command's run time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    from .cli import main

    main(prog_name="combatlog")


if __name__ == "__main__":
    run()
