"""The LSTM that writes replies: its network, files, subwords and decoding."""
