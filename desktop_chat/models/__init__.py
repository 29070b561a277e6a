"""Networks, the tokenizer, decoding and the sentence encoder."""
