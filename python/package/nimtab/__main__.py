"""Runs the program `nimtab` that came in the wheel, wherever pip has put it."""

import os
import sys
from importlib import metadata


def main() -> None:
    """Becomes the program, so that signals and exit codes are its own."""
    for file in metadata.files("nimtab") or []:
        if file.name == "nimtab":
            os.execv(file.locate(), ["nimtab", *sys.argv[1:]])
    sys.exit(
        "error: this package was built from source, and so has no program\n"
        "       install a wheel of a release, or the program alone with cargo install"
    )


if __name__ == "__main__":
    main()
