"""Finding the taught prompt that a message rewords, if any."""
