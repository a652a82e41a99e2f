"""Features for a classifier: what `TextVectorizer` adds to the vectors of texts."""
