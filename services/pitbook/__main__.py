"""`python -m pitbook`, which is how `up` launches each part."""

from pitbook.cli import main

if __name__ == "__main__":
    main(prog_name="pitbook")
