"""Counts: how often each context fell beside each word."""
