"""Average two generators of one lineage: `python -m training.replies.averaging A B OUT`.

A leg that ends on our own conversations loses a little on people's. Halfway back to where it
began, that is regained and most of the leg's gain is kept (Wortsman et al. 2022).
"""

from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from desktop_chat.models.reply.files import SavedModel


@click.command(help=__doc__)
@click.argument("folders", nargs=3, type=click.Path(path_type=Path))
def main(folders: tuple[Path, Path, Path]) -> None:
    first, second = map(SavedModel.load, folders[:2])
    if (first.voices, first.subwords.vocabulary) != (second.voices, second.subwords.vocabulary):
        raise click.ClickException("The two models differ in their voices or subwords.")
    weights = {
        name: ((weight.astype(np.float32) + second.weights[name]) / 2).astype(np.float16)
        for name, weight in first.weights.items()
    }
    replace(first, weights=weights).save(folders[2])


if __name__ == "__main__":
    main()
