"""What the readers share: files, limits, dates, columns, blocks and streamed JSON."""
