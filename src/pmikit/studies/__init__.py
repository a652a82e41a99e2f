"""Comparisons between the subcorpora of one model, with documents as the evidence."""
