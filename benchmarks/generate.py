"""Write a generated corpus with a Zipf vocabulary and topics: `generate.py FILE TOKENS`.

As in English, frequency falls as 1/rank for the first 10,000 words, and more steeply after. Half of
the tokens of all but the commonest words are gathered into lines by their word's topic.
"""

import sys

import numpy as np

VOCABULARY = 450_000
FUNCTION_WORDS = 200
TOPICS = 1000
LINE = 70
BATCH = 7_000_000


def spellings(rng):
    """Return distinct words, shorter if frequent, each with a space and padded to eight bytes."""
    words = {}
    while len(words) < VOCABULARY:
        length = min(7, 2 + int(np.log10(len(words) + 1)))
        letters = rng.integers(ord("a"), ord("z") + 1, (20, length), np.uint8)
        words.update(dict.fromkeys(bytes(row) + b" " for row in letters))
    return np.array(list(words)[:VOCABULARY], "S8").view(np.uint64)


def generate(path, tokens):
    rng, ranks = np.random.default_rng(0), np.arange(VOCABULARY)
    words, rates = spellings(rng), 1 / (ranks + 2.5) / (1 + ranks / 10_000) ** 0.8
    topics = (TOPICS * rng.random(VOCABULARY) ** 2).astype(np.uint16)  # of uneven sizes
    with open(path, "wb") as file:
        for start in range(0, tokens, BATCH):
            size = min(BATCH, tokens - start)
            ids = np.repeat(ranks.astype(np.int32), rng.multinomial(size, rates / rates.sum()))
            rng.shuffle(ids)
            topical = np.flatnonzero((ids >= FUNCTION_WORDS) & (rng.random(size, np.float32) < 0.5))
            moved = ids[topical]
            ids[topical] = moved[np.argsort(topics[moved], kind="stable")]
            text = words[ids].view(np.uint8).reshape(-1, 8)
            last = text[LINE - 1 :: LINE]
            last[last == ord(" ")] = ord("\n")
            file.write(text.tobytes().replace(b"\0", b""))


if __name__ == "__main__":
    generate(sys.argv[1], int(sys.argv[2]))
