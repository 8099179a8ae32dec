"""The commands `demo` and `simulate`."""

import os

import click

from pitbook.demo import casino, state
from pitbook.settings import FILE_NAME, PREFIX, Settings
from pitbook.terminal import opened_book

# These would lead the demo into a real book, or have it sign with that book's key.
_OF_ANOTHER_BOOK = ("database_url", "redis_url", "key_file", "seals_folder", "casino")


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), help="0 is any free one.  [default: 8000]")
def demo(port: int | None) -> None:
    """Run the whole service on a sample casino until Ctrl-C.

    Its book is in the folder `demo` inside the data folder, apart from your own.
    """
    # Slow to import, and `simulate` and the help need none of it.
    from pitbook.demo.loading import load
    from pitbook.demo.welcome import welcome
    from pitbook.running.service import run_book

    settings = _own_settings()

    def on_ready(url: str) -> None:
        with opened_book(settings) as book:
            loaded = load(book, say=lambda step: click.echo(f"{step}...", err=True))
            click.echo("\n".join(welcome(book, url, loaded)))

    click.echo(f"Starting the demo in {settings.data}...", err=True)
    run_book(settings, port, on_ready)


def _own_settings() -> Settings:
    # From the environment itself, which the processes that the demo starts inherit.
    for name in _OF_ANOTHER_BOOK:
        os.environ.pop(PREFIX + name.upper(), None)
    folder = Settings.load().data
    if not (folder / state.FILE_NAME).exists():
        folder /= "demo"
    settings = Settings.load(folder)
    if not settings.text("casino"):
        # In the folder's own file, so that other commands on it sign with the same name.
        settings.write_first_file()
        with (folder / FILE_NAME).open("a") as file:
            file.write(f'casino = "{casino.NAME}"\n')
    return Settings.load(folder)
