"""Where the `skillsleuth` command begins."""

from skillsleuth.files.quick_start import start_quickly


def main() -> None:
    start_quickly()
    from skillsleuth.cli.main import main as run

    run()


if __name__ == "__main__":
    main()
