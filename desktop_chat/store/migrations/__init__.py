"""Numbered schema steps. A released step never changes: add the next one."""

from sqlite_utils import Migrations

from desktop_chat.store.migrations import (
    m001_conversations,
    m002_facts,
    m003_history,
    m004_taught,
    m005_marks,
    m006_erasing,
    m007_events,
    m008_fact_reading,
    m009_window,
)

STEPS = (
    m001_conversations,
    m002_facts,
    m003_history,
    m004_taught,
    m005_marks,
    m006_erasing,
    m007_events,
    m008_fact_reading,
    m009_window,
)

migrations = Migrations("desktop-chat")
for step in STEPS:
    migrations(name=step.__name__.rpartition(".")[2])(step.apply)
