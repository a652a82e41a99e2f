"""Find the passages that answer a text, by its words and by their meaning."""
