"""Real messages that hold no planted secret, in a half for tuning and a half for testing."""

import lzma
from typing import Literal
from xml.etree import ElementTree

from training.corpora.general import chitchat_runs
from training.data import data_path

Half = Literal["tuning", "test"]


def chitchat(half: Half) -> list[list[str]]:
    chats = chitchat_runs()[half == "test" :: 2]
    return [[message["text"] for run in chat for message in run] for chat in chats]


def text_messages(half: Half) -> list[list[str]]:
    """The NUS SMS Corpus. It has no exchanges, so each message is a chat of its own."""
    with lzma.open(data_path("voices", "nus_sms", "smsCorpus_en_2015.03.09_all.xml.xz")) as file:
        texts = dict.fromkeys(each.text or "" for each in ElementTree.parse(file).iter("text"))
    return [[text] for text in list(texts)[half == "test" :: 2]]
