"""A reply model small enough to train inside a test."""

import torch

from desktop_chat.models.reply.dialogue import to_dialogues
from desktop_chat.models.reply.files import Shape
from desktop_chat.models.reply.network import ReplyModel
from desktop_chat.models.reply.tokenizer import Subwords
from desktop_chat.models.reply.trainable import Generator

CHATS = [
    ["hi", "hello there", "how are you?", "fine, thanks"],
    ["it is raining", "take a coat"],
    ["I made soup", "what kind?", "leek", "lovely", "want some?", "yes please"],
    ["good night", "sleep well"],
]


def tiny_generator(seed=0):
    torch.manual_seed(seed)
    subwords = Subwords.of_bytes()
    shape = Shape(len(subwords), 2, width=16, context_width=12, decoder_width=24, voice_width=4)
    return Generator(ReplyModel(shape).eval(), subwords, ["user", "bot"])


def tiny_dialogues(generator, chats=CHATS, facts=(["I am tall"], ["I like tea", "I sing"])):
    return [
        dialogue
        for turns in chats
        for dialogue in to_dialogues(generator.subwords, turns, voices=(0, 1), facts=facts)
    ]
