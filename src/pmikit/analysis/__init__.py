"""Questions put to a corpus, counts, scores or vectors. `Model` has a method for each."""
