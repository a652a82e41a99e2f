"""Vectors: the truncated SVD of the scores."""
