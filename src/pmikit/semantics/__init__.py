"""Questions about meaning: neighbours, their causes and their certainty, and gold sets."""
