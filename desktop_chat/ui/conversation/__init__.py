"""The chat view: transcript, composer and what a reply offers."""
