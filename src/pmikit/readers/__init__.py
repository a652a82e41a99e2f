"""Turn files and Python objects into batches of text or tokens, and read the small side files."""
