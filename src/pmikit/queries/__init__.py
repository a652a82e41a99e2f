"""The query language: words, wildcards and alternatives, or CQL."""
