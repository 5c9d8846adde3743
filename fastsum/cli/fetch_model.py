"""`fastsum fetch-model`: the one command that downloads."""

import click


@click.command("fetch-model")
@click.argument("folder", required=False, type=click.Path(file_okay=False))
def fetch_model(folder: str | None) -> None:
    """Download fastText's language model (1 MB).

    Later runs use it by themselves. If you name a FOLDER, give them --language-model FOLDER.
    """
    from fastsum.text.language import detectors

    click.echo(detectors.fetch_model(folder))
