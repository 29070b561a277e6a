"""Fine-tuning MiniLM for a job, and saving it for `models.encoders.fine_tuned`."""
