"""The untrained model: its vocabulary, its voices and its starting embeddings."""

import math
from collections import Counter

import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from tokenizers import Tokenizer

from desktop_chat.models.reply.files import BASE_VOCABULARY, Shape
from desktop_chat.models.reply.network import ReplyModel
from desktop_chat.models.reply.tokenizer import Subwords
from desktop_chat.models.reply.trainable import Generator
from training.corpora.cleaning import cleaned
from training.corpora.everyday import OWN_VOICES, starter_facts

EMBEDDINGS_FROM = "openai-community/gpt2"


def untrained_generator(corpora: dict[str, float], seed: int) -> Generator:
    """`corpora` gives the passes over each; less than one takes a part for the vocabulary too."""
    texts: list[str] = []
    voices = {*OWN_VOICES, *starter_facts()}
    for corpus, passes in corpora.items():
        for index, chat in enumerate(cleaned(corpus)):
            voices.update(chat.voices)
            if index % math.ceil(2 / passes) == 0:
                texts += chat.turns
    letters = Subwords.of_bytes()
    subwords, _ = letters.grown(texts, most=BASE_VOCABULARY - len(letters))
    counts = Counter(token for tokens in subwords.encode(texts) for token in tokens)

    torch.manual_seed(seed)
    model = ReplyModel(Shape(len(subwords), len(voices)))
    frequencies = torch.tensor([counts[token] + 1.0 for token in range(len(subwords))])
    with torch.no_grad():
        model.word_bias.copy_(frequencies.log() - frequencies.log().mean())
        model.embeddings.copy_(borrowed_embeddings(subwords, model.shape.width))
    return Generator(model, subwords, sorted(voices))


def borrowed_embeddings(subwords: Subwords, width: int) -> torch.Tensor:
    """GPT-2's input embeddings, which spell bytes as ours do, in their principal directions."""
    spelling = Tokenizer.from_file(hf_hub_download(EMBEDDINGS_FROM, "tokenizer.json")).model
    with safe_open(hf_hub_download(EMBEDDINGS_FROM, "model.safetensors"), "pt") as file:
        table = file.get_tensor("wte.weight")
    pieces = ([piece.id for piece in spelling.tokenize(token)] for token in subwords.vocabulary)
    rows = torch.stack([table[ids].mean(0) for ids in pieces])
    directions, strengths, _ = torch.linalg.svd(rows - rows.mean(0), full_matrices=False)
    reduced = directions[:, :width] * strengths[:width].sqrt()
    return torch.nn.functional.normalize(reduced, dim=1) * 0.1 * width**0.5
