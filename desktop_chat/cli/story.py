"""The `story` command."""

from pathlib import Path

import click

from desktop_chat.cli.common import emit, existing_file, json_option


@click.command()
@click.argument("file", type=existing_file)
@json_option
def story(file: Path, as_json: bool) -> None:
    """Answer the questions in a file of stories.

    FILE has a sentence a line and a blank line between stories. Each line that ends in "?" is
    answered from the sentences before it.
    """
    from desktop_chat.chat.stories import answer_file

    for answered in answer_file(file):
        question, answer = answered.question, answered.answer
        record = {
            "question": question,
            "answer": answer.text,
            "probability": answer.probability,
            "evidence": answer.evidence,
        }
        emit(as_json, record, f"{question}\n  {answered.wording}")
