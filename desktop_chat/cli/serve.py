"""`serve`: the local endpoint."""

import signal
import sys
import time
from contextlib import suppress

import click

from desktop_chat.cli.common import emit, json_option, note
from desktop_chat.server.access import Access, Holder, change_access, renew_key, url_for


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="The port; 0 takes any free one."
)
@click.option(
    "--renew",
    type=click.Choice(["owner", "guest"]),
    multiple=True,
    help="Replace that key, print the keys, and stop.",
)
@json_option
def serve(port: int | None, renew: tuple[Holder, ...], as_json: bool) -> None:
    """Let other apps on this computer talk to the personas, through OpenAI's chat API."""
    access = change_access()
    port = access.port if port is None else port
    if renew:
        for holder in renew:
            access = renew_key(holder)
        _show(as_json, url_for(port), access)
        return
    from desktop_chat.chat.larger import larger_model
    from desktop_chat.server.standalone import serving

    # So that a service manager's stop is as orderly as Ctrl+C, and the backup is renewed.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with suppress(KeyboardInterrupt, SystemExit), serving(port) as listener:
        _show(as_json, listener.url, access)
        if not as_json:
            note("Give a bot that others talk to the guest key, never your own. Ctrl+C stops.")
        while True:
            time.sleep(1)
            if notice := larger_model.take_notice():
                note(notice)


def _show(as_json: bool, url: str, access: Access) -> None:
    record = {"url": url, "key": access.key, "guest_key": access.guest_key}
    text = f"Address:   {url}\nYour key:  {access.key}\nGuest key: {access.guest_key}"
    emit(as_json, record, text)
