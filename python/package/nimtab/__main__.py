"""Runs the program `nimtab` that came in the wheel, wherever pip has put it."""

import csv
import os
import sys
from importlib import metadata
from pathlib import Path


def _program() -> Path | None:
    """The program that was installed with this very package."""
    site = Path(__file__).parent.parent
    for package in metadata.distributions(name="nimtab", path=[str(site)]):
        for path, _, size in csv.reader((package.read_text("RECORD") or "").splitlines()):
            if Path(path).name != "nimtab":
                continue
            # `pip install --target` moves the program into its folder's `bin`, but records the
            # path from before the move. Another nimtab may lie there, so the size must fit too.
            for program in (site / "bin" / "nimtab", site / path):
                if program.is_file() and size in ("", str(program.stat().st_size)):
                    return program
    return None


def main() -> None:
    """Becomes the program, so that signals and exit codes are its own."""
    if program := _program():
        os.execv(program, ["nimtab", *sys.argv[1:]])
    sys.exit(
        "error: this package has no program: it was built from source, or the program was moved\n"
        "       install a wheel of a release, or the program alone with cargo install"
    )


if __name__ == "__main__":
    main()
