"""Batches, the training loop and the fine-tuning process."""
