"""A language model in a GGUF file: fetching it, and running it in llama.cpp."""
