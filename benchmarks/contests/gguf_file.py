"""SmolLM2 in llama.cpp's format, converted from the publisher's safetensors and kept."""

import json
from pathlib import Path
from typing import Any

import gguf
from huggingface_hub import hf_hub_download
from safetensors import safe_open

from desktop_chat.core import paths
from desktop_chat.core.files import replacing


def converted(repository: str, quantisation: str) -> Path:
    """`quantisation` is Q4_0 or Q8_0. The embeddings, which also pick the word, keep 8 bits."""
    name = repository.partition("/")[2]
    target = paths.cache_folder() / "converted" / f"{name}-{quantisation}.gguf"
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        with replacing(target) as scratch:
            _write(repository, gguf.GGMLQuantizationType[quantisation], scratch)
    return target


def _write(repository: str, kind: gguf.GGMLQuantizationType, path: Path) -> None:
    config = _json(repository, "config.json")
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    _add_tokenizer(writer, repository)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with safe_open(hf_hub_download(repository, "model.safetensors"), "pt") as checkpoint:
        for name in checkpoint.offset_keys():
            tensor = checkpoint.get_tensor(name).float()
            # llama.cpp rotates neighbouring dimensions, where the checkpoint rotates halves.
            if count := heads.get(name.split(".")[-2]):
                tensor = tensor.unflatten(0, (count, 2, -1)).transpose(1, 2).flatten(0, 2)
            kinds = gguf.GGMLQuantizationType
            own_kind = kinds.F32 if tensor.ndim == 1 else kinds.Q8_0 if "embed" in name else kind
            writer.add_tensor(
                str(names.get_name(name, try_suffixes=[".weight"])),
                gguf.quantize(tensor.numpy(), own_kind),
                raw_dtype=own_kind,
            )
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_tokenizer(writer: gguf.GGUFWriter, repository: str) -> None:
    tokenizer = _json(repository, "tokenizer.json")
    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    kinds = {True: gguf.TokenType.CONTROL, False: gguf.TokenType.NORMAL}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds[token in special] for token in tokens])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in merges])
    writer.add_add_bos_token(False)
    writer.add_chat_template(_json(repository, "tokenizer_config.json")["chat_template"])


def _json(repository: str, name: str) -> Any:
    return json.loads(Path(hf_hub_download(repository, name)).read_bytes())
