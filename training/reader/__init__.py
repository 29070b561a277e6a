"""Training and measuring the reader, which finds a question's answer in the messages."""
