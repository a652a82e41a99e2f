"""Scores: the PMI of the seen cells, and the rule for the unseen ones."""
