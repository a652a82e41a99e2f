"""Cut a corpus into passages: paragraphs, or some sentences of a long one.

They follow from the forms and the origins, so a build spends nothing on them. A passage lies in one
document, and has one value in each column.
"""

from __future__ import annotations

from weakref import WeakKeyDictionary

import numpy as np

from pmikit.core.arrays import CHUNK, Array, chunks, owner, ranges, union
from pmikit.corpus.corpus import Corpus
from pmikit.io.batch import SPEAKER
from pmikit.text.tokens.forms import AFTER_EMPTY_LINE

LONGEST = 200  # tokens; a longer paragraph is cut
USUAL = 120  # into even pieces of at most so many
REACH = 40  # and a cut moves up to so far to meet the start of a sentence
SHORTEST_PIECE = 8  # no piece of a paragraph has fewer
USUAL_SECTION, LONGEST_SECTION = 1000, 5000  # tokens

_PARAGRAPHS: WeakKeyDictionary[Corpus, Array] = WeakKeyDictionary()  # found once for each corpus


def passage_starts(corpus: Corpus) -> Array:
    """Return where each passage starts, and then the number of tokens."""
    return _cut_above(corpus, LONGEST)


def section_starts(corpus: Corpus) -> Array:
    """Do the same for what a search ranks: paragraphs, and the passages of very long ones.

    If most are very long, they are whole texts with no paragraphs marked, and all are cut.
    """
    are_texts = not corpus.one_size and np.median(np.diff(_paragraphs(corpus))) > USUAL_SECTION
    return _cut_above(corpus, LONGEST if are_texts else LONGEST_SECTION)


def _cut_above(corpus: Corpus, longest: int) -> Array:
    if corpus.one_size:
        return corpus.unit_starts
    paragraphs = _paragraphs(corpus)
    long = np.flatnonzero(np.diff(paragraphs) > longest)
    return union(paragraphs, cuts_inside(corpus, paragraphs[long], paragraphs[long + 1]))


def cuts_inside(corpus: Corpus, starts: Array, stops: Array) -> Array:
    """Return where the later passages of some paragraphs or sections start."""
    if corpus.one_size or not len(marks := _even_marks(starts, stops)):
        return np.empty(0, np.int64)
    from pmikit.text.sentences import sentence_starts, starts_sentence  # `regex` is slow to load

    language, width = corpus.words.folding.language, 2 * REACH + 1
    if len(marks) * width > min(corpus.token_count / 4, CHUNK):
        return _moved(marks, sentence_starts(corpus.forms, language))
    near = union(ranges(marks - REACH, np.full(len(marks), width)))
    return _moved(marks, near[starts_sentence(corpus.forms, near, language)])


def passage_around(corpus: Corpus, position: int) -> tuple[int, int]:
    """Return the start and the end of one token's passage, without finding all the others."""
    from pmikit.text.sentences import starts_sentence  # it loads `regex`, which is slow

    name, _, _ = corpus.origins.locate(position)
    if corpus.came_in_sentences(name) and corpus.reading["unit"] not in ("paragraph", "file"):
        return _sentences_around(corpus, position)
    bounds = _pair_around(_paragraphs(corpus), position)
    marks = _even_marks(bounds[:1], bounds[1:])
    if len(marks := marks[abs(marks - position) <= 2 * LONGEST]):
        near = np.arange(marks[0] - REACH, marks[-1] + REACH + 1)
        flags = starts_sentence(corpus.forms, near, corpus.words.folding.language)
        bounds = _pair_around(union(bounds, _moved(marks, near[flags])), position)
    return int(bounds[0]), int(bounds[1])


def _sentences_around(corpus: Corpus, position: int) -> tuple[int, int]:
    """A treebank's paragraphs are not kept, so take the nearest sentences of the document."""
    starts, documents = corpus.unit_starts, corpus.documents.of_units
    near = np.clip(position + np.array([-USUAL // 2, 0, USUAL // 2]), 0, corpus.token_count - 1)
    first, own, last = owner(starts, near).tolist()
    others = first + np.flatnonzero(documents[first : last + 1] != documents[own])
    low, high = (
        others[others < own].max(initial=first - 1),
        others[others > own].min(initial=last + 1),
    )
    return int(starts[low + 1]), int(starts[high])


def _pair_around(starts: Array, position: int) -> Array:
    first = int(owner(starts, np.asarray(position)))
    return starts[first : first + 2]


def _paragraphs(corpus: Corpus) -> Array:
    """Return where each paragraph starts, and then the number of tokens."""
    if corpus not in _PARAGRAPHS:
        forms, unit = corpus.forms, corpus.reading["unit"]
        # Formats 1 and 2 read even hard-wrapped prose by lines.
        by_record = unit in ("sentence", "file") or (corpus.one_size and unit == "line")
        found = [_at_records(corpus) if by_record else corpus.unit_starts]
        flags = np.zeros(len(forms.labels), bool)
        if ord("\v") in forms.labels.data:  # far quicker to rule out than the pattern
            flags[forms.labels.search(AFTER_EMPTY_LINE)] = True
        if flags.any():
            found += [np.flatnonzero(flags.take(some)) + at for at, some in chunks(forms.codes)]
        _PARAGRAPHS[corpus] = union(*found)
    return _PARAGRAPHS[corpus]


def _at_records(corpus: Corpus) -> Array:
    """Find the paragraphs from the records, for units that are smaller or larger."""
    origins = corpus.origins
    starts, sources = origins.record_starts, origins.sources_of(origins.record_starts)
    first = starts == origins.source_starts[sources]
    after_gap = ~first & (np.diff(origins.record_numbers, prepend=0) > 1)
    # In a text file with empty lines, they part the paragraphs. Otherwise each record is one.
    flowing = np.array([noun == "line" for noun in origins.nouns]) & ~corpus.in_rows
    flowing &= np.bincount(sources, after_gap) > 0
    if SPEAKER in corpus.columns:
        speakers = corpus.columns[SPEAKER].codes[owner(corpus.unit_starts, starts)]
        first[1:] |= speakers[1:] != speakers[:-1]
    starts = np.append(starts[first | after_gap | ~flowing[sources]], corpus.token_count)
    if corpus.reading["unit"] == "sentence":
        return np.asarray(np.intersect1d(starts, corpus.unit_starts))
    return starts


def _even_marks(starts: Array, stops: Array) -> Array:
    """Return the positions that would cut the long paragraphs into equal pieces."""
    lengths = stops - starts
    long = np.flatnonzero(lengths > LONGEST)
    pieces = -(-lengths[long] // USUAL)
    which = np.repeat(np.arange(len(long)), pieces - 1)
    numbers = ranges(np.ones(len(long), np.int64), pieces - 1)
    return np.asarray(starts[long][which] + lengths[long][which] * numbers // pieces[which])


def _moved(marks: Array, sentences: Array) -> Array:
    """Move each mark to the nearest start of a sentence, if there is one within reach."""
    if not len(sentences):
        return marks
    later = sentences.searchsorted(marks)
    before, after = sentences.take(later - 1, mode="clip"), sentences.take(later, mode="clip")
    nearest = np.where(abs(marks - before) <= abs(after - marks), before, after)
    return np.where(abs(nearest - marks) <= REACH, nearest, marks)
