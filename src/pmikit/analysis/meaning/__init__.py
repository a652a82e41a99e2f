"""Questions about meaning: similarity and its causes, senses and axes."""
