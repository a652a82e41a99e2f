"""The corpus: every token as an id, with its units, its typed form and where it came from."""
