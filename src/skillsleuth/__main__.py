"""Where the `skillsleuth` command begins."""

import sys

from skillsleuth.files.quick_start import start_quickly


def main() -> None:
    start_quickly()
    try:
        from skillsleuth.cli.main import main as run
    except KeyboardInterrupt:
        sys.exit(130)  # as Typer does until a command has begun
    run()


if __name__ == "__main__":
    main()
