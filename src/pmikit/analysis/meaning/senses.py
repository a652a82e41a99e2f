"""Group a word's occurrences by their contexts, as in Schütze 1998.

An occurrence is the sum of its neighbours' vectors. A neighbour counts for more if it is near, rare
and related to the word. The occurrences, less their mean, are then grouped by spherical k-means.
In tagged text, each part of speech is grouped by itself.
"""

from __future__ import annotations

import html
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from pmikit.analysis.collocations.grammatical import function_words
from pmikit.analysis.concordance.good_examples import best_examples
from pmikit.analysis.concordance.lines import Line, lines_of
from pmikit.core import limits
from pmikit.core.arrays import Array, best, unit_rows
from pmikit.core.display import printable, text_table
from pmikit.core.errors import InputError
from pmikit.core.options import Settings, option, whole
from pmikit.core.results import Results
from pmikit.core.wording import flag
from pmikit.corpus.corpus import Corpus
from pmikit.corpus.relations.arcs import AUX, VERB
from pmikit.corpus.relations.reading import Relations
from pmikit.corpus.subcorpus import Label, Subset
from pmikit.io.annotated.tagsets import CLASSES
from pmikit.queries.query import Matches, Query
from pmikit.runtime.blas import one_blas_thread
from pmikit.runtime.report import note, plural
from pmikit.vectors.texts.weights import GENERAL_SMOOTHING
from pmikit.vectors.vectors import Vectors

REACH, DECAY = 25, 0.8  # a neighbour's weight is its distance to the power of -DECAY
FITTED = 4000  # occurrences; the others join the nearest group
STARTS, STEPS = 8, 30
MOST_FOUND = 6  # senses, when their number is not given
SMALLEST_SHARE, FEWEST = 0.04, 5
ALIKE = 0.62  # the cosine of two groups' mean contexts, above which they are one sense
CONTEXTS, CONTEXT_REACH = 8, 10
TYPICAL = 0.25  # the share of a sense's lines from which its best are chosen
FEWEST_TYPICAL, MOST_TYPICAL = 3, 300


@dataclass(frozen=True)
class SenseOptions(Settings):
    """How many groups to make, and which of their lines to show."""

    senses: int | None = option(
        None,
        whole(1, limits.SENSES),
        "N",
        f"How many senses (default: as many as differ, up to {MOST_FOUND}, and one for each "
        "rare part of speech).",
    )
    only: int | None = option(None, whole(1, limits.SENSES), "N", "Show only this sense.")
    skip: int = option(0, whole(0), "N", "Skip this many lines of each sense first.")


@dataclass(frozen=True)
class Sense:
    """A group of occurrences, with its typical collocates and its best lines.

    In tagged text, `pos` is its part of speech.
    With `by`, there is a row for each `group` too, and the share is of that group's occurrences.
    """

    group: Label | None
    sense: int
    count: int
    share: float
    contexts: tuple[str, ...]
    lines: tuple[Line, ...]
    where: tuple[str, ...] | None = None
    pos: str | None = None


def _neighbours(corpus: Corpus, starts: Array, lasts: Array, reach: int) -> Array:
    """Return the words at distances 1 to `reach` on the left and then the right; -1 past a unit."""
    units, distances = corpus.tokens.units_of(starts)[:, None], np.arange(1, reach + 1)
    at = np.hstack([starts[:, None] - distances, lasts[:, None] + distances])
    inside = (at >= corpus.unit_starts[units]) & (at < corpus.unit_starts[units + 1])
    return np.where(inside, corpus.ids.take(at, mode="clip"), -1)


class _Contexts:
    """Turns occurrences into directions."""

    def __init__(self, corpus: Corpus, vectors: Vectors, own: Array) -> None:
        places = {word: row for row, word in enumerate(vectors.words)}
        rows = np.array([places.get(word, -1) for word in corpus.words] + [-1])
        self._corpus, self._matrix, self._rows = corpus, vectors.matrix, rows
        self._weights = np.append(replace(vectors, smoothing=GENERAL_SMOOTHING).text_weights, 0)
        if len(known := rows[own][rows[own] >= 0]):
            related = vectors.cosines(unit_rows(vectors.matrix[known[:FITTED]]).sum(0))
            self._weights[:-1] *= np.maximum(related + 0.05, 0.01)
        if len(itself := np.unique(known)) <= 10:  # a word's own repeats tell no sense from another
            self._weights[itself] = 0

    def __call__(self, starts: Array, lasts: Array) -> Array:
        from scipy.sparse import csr_array

        rows = self._rows[_neighbours(self._corpus, starts, lasts, REACH)]
        weights = self._weights[rows] * np.tile(np.arange(1.0, REACH + 1) ** -DECAY, 2)
        cells = weights.astype(np.float32).ravel(), rows.clip(0).ravel()
        table = csr_array(
            (*cells, 2 * REACH * np.arange(len(rows) + 1)), (len(rows), len(self._matrix))
        )
        return unit_rows(table @ self._matrix)


def _sums(points: Array, labels: Array, size: int) -> Array:
    return np.asarray(np.eye(size, dtype=np.float32)[labels].T @ points)


def _centres(points: Array, size: int) -> Array:
    """Run k-means from several starts, each spread out as in k-means++, and keep the best."""
    generator, found = np.random.default_rng(0), []
    for _ in range(STARTS):
        centres = points[[generator.integers(len(points))]]
        while len(centres) < size:
            gaps = np.maximum(1 - (points @ centres.T).max(1), 1e-6).astype(float) ** 2
            centres = np.vstack(
                [centres, points[generator.choice(len(points), p=gaps / gaps.sum())]]
            )
        labels = np.full(len(points), -1)
        for _ in range(STEPS):
            before, labels = labels, (points @ centres.T).argmax(1)
            centres = unit_rows(_sums(points, labels, size))
            if (before == labels).all():
                break
        found.append(centres)
    return max(found, key=lambda centres: float((points @ centres.T).max(1).sum()))


def _senses_of(plain: Array, labels: Array, size: int) -> Array:
    """Join groups that are alike, or too small, and return the sense of each."""
    senses = np.arange(size)
    while len(left := np.unique(senses[labels])) > 1:
        counts = np.bincount(senses[labels], minlength=size)[left]
        sums = _sums(plain, senses[labels], size)[left]
        # Without each occurrence's product with itself, few occurrences do not look different.
        own = np.maximum((sums**2).sum(1) - counts, 1e-6) * counts / np.maximum(counts - 1, 1)
        cosines = np.where(
            np.eye(len(left), dtype=bool), -np.inf, sums @ sums.T / np.sqrt(np.outer(own, own))
        )
        small = not _is_sizeable(counts).all()
        if not small and cosines.max() < ALIKE:
            break
        first = counts.argmin() if small else cosines.max(1).argmax()
        senses[senses == left[first]] = left[cosines[first].argmax()]
    return senses


def group(
    corpus: Corpus,
    vectors: Vectors,
    starts: Array,
    lasts: Array,
    size: int | None,
    most: int = MOST_FOUND,
) -> tuple[Array, Array]:
    """Return each occurrence's sense, the largest first, and how typical of it the occurrence is.

    Without a `size`, there are at `most` so many. One with no known word around it has the
    sense -1.
    """
    contexts = _Contexts(corpus, vectors, corpus.ids[starts])
    fitted = np.unique(np.linspace(0, len(starts) - 1, min(FITTED, len(starts))).astype(int))
    plain = contexts(starts[fitted], lasts[fitted])
    plain = plain[plain.any(1)]
    if not len(plain):
        return np.full(len(starts), -1), np.zeros(len(starts))
    size = size and min(size, len(plain))
    labels, typical, mean = np.empty(len(starts), np.int64), np.empty(len(starts)), plain.mean(0)
    with one_blas_thread():
        points = unit_rows(plain - mean)
        centres = _centres(points, size or min(most, len(points)))
        senses = (
            np.arange(size)
            if size
            else _senses_of(plain, (points @ centres.T).argmax(1), len(centres))
        )
        for first in range(0, len(starts), FITTED):
            some = slice(first, first + FITTED)
            plain = contexts(starts[some], lasts[some])
            cosines = unit_rows(plain - mean) @ centres.T
            labels[some] = np.where(plain.any(1), senses[cosines.argmax(1)], -1)
            typical[some] = cosines.max(1)
    return _largest_first(labels), typical


def _largest_first(labels: Array) -> Array:
    order = np.argsort(-np.bincount(labels[labels >= 0]), kind="stable")
    return np.asarray(np.append(np.argsort(order), -1)[labels])


def _is_sizeable(counts: Array) -> Array:
    return np.asarray(counts >= max(SMALLEST_SHARE * counts.sum(), FEWEST))


def _classes(corpus: Corpus, matches: Matches) -> Array | None:
    """Return each match's part of speech, if the text is tagged and the matches are one word."""
    if (tagged := Relations(corpus).classes) is None or (matches.lengths != 1).any():
        return None
    return np.where(tagged[matches.starts] == AUX, VERB, tagged[matches.starts])


def _by_class(classes: Array, size: int | None) -> list[tuple[Array, int]]:
    """Return the occurrences of each part of speech, and share out the senses among them.

    A rare one gets a sense of its own or, if their number is given, goes with the commonest.
    """
    counts = np.bincount(classes)
    sizes, sizeable = np.zeros(len(counts), np.int64), _is_sizeable(counts)
    for _ in range(size or MOST_FOUND):
        waiting = counts * (sizeable & (sizes == 0))
        sizes[(waiting if waiting.any() else counts / (sizes + 1)).argmax()] += 1
    if size is None:
        sizes = np.maximum(sizes, counts > 0)
    classes = np.where(sizes[classes] > 0, classes, counts.argmax())
    return [(np.flatnonzero(classes == one), int(sizes[one])) for one in np.flatnonzero(sizes)]


def _group_each_class(
    corpus: Corpus, vectors: Vectors, matches: Matches, classes: Array | None, size: int | None
) -> tuple[Array, Array]:
    """Do as `group` does, but keep the parts of speech apart."""
    labels, typical = np.full(len(matches), -1), np.zeros(len(matches))
    for own, most in _by_class(np.zeros_like(labels) if classes is None else classes, size):
        some = matches[own]
        found, typical[own] = group(corpus, vectors, some.starts, some.lasts, size and most, most)
        labels[own] = np.where(found >= 0, found + labels.max() + 1, -1)
    if (known := int(np.count_nonzero(labels >= 0))) < (size or 1):
        raise InputError(
            f"only {plural(known, 'occurrence')} with known words around cannot make "
            f"{plural(size or 1, 'sense')}. Give more text, or ask for fewer."
        )
    return _largest_first(labels), typical


def _typical_contexts(corpus: Corpus, matches: Matches, labels: Array) -> Iterator[tuple[str, ...]]:
    """Yield each sense's collocates: those that it has far more of than the corpus and the rest."""
    size, rates = len(corpus.words), []
    for sense in range(labels.max() + 1):
        own = matches[labels == sense]
        own = own[:: len(own) // (5 * FITTED) + 1]
        near = np.sort(_neighbours(corpus, own.starts, own.lasts, CONTEXT_REACH))
        once = (near >= 0) & (np.diff(near, prepend=-1) != 0)
        rates.append(np.bincount(near[once], minlength=size) / len(own))
    shares = np.stack(rates)
    skipped = function_words(corpus.words, corpus.frequencies, corpus.token_count)
    if len(itself := np.unique(corpus.ids[matches.starts])) <= 10:
        skipped[itself] = True
    expected = 2 * CONTEXT_REACH * corpus.frequencies / corpus.token_count
    sizeable = _is_sizeable(counts := np.bincount(labels[labels >= 0]))
    for sense, share in enumerate(shares):
        # In a sense of a few lines, every word has a high share. That takes none from the others.
        rivals = shares[sizeable | (np.arange(len(shares)) == sense) | ~sizeable[sense]]
        seen = np.flatnonzero((share > 0) & (share >= rivals.max(0)) & ~skipped)
        if len(repeated := seen[share[seen] * counts[sense] > 1.5]):
            seen = repeated  # a word of one line is typical of nothing
        own = share[seen] / rivals[:, seen].sum(0)
        scores = share[seen] * own**2 * np.log1p(share[seen] / expected[seen])
        yield tuple(corpus.words.take(seen[best(scores, CONTEXTS)]))


def _best_lines(query: Query, matches: Matches, typical: Array, shown: slice) -> tuple[Line, ...]:
    """Write some of a sense's lines. Their order does not depend on which, so pages join up."""
    order = np.argsort(-typical, kind="stable")
    first = order[: max(min(int(TYPICAL * len(order)), MOST_TYPICAL), FEWEST_TYPICAL)]
    order[: len(first)] = first[best_examples(query.corpus, matches[first])]
    return tuple(lines_of(query, matches[order[shown]], None, None))


def _marked(line: Line) -> str:
    before = "" if line.left[-1:] in "([\u201c\u2018" else " "
    after = "" if line.right[:1] in ".,;:!?)]" else " "
    return f"{line.left}{before}[{line.match}]{after}{line.right}"


class Senses(Results[Sense]):
    """Senses, printed with their lines beneath them. `total` counts the occurrences of all."""

    def _text(self, limit: int | None) -> str:
        parts, shares = [], dict[Label, list[str]]()
        for sense in dict.fromkeys(row.sense for row in self):
            own = [row for row in self if row.sense == sense]
            count, lines = sum(row.count for row in own), [x for row in own for x in row.lines]
            share = count / (self.total or sum(row.count for row in self))
            name = f"Sense {sense} ({own[0].pos})" if own[0].pos else f"Sense {sense}"
            texts = [
                f"{name}: {plural(count, 'occurrence')}, {share:.0%}: " + ", ".join(own[0].contexts)
            ]
            texts += [f"  {x.line:>9,}  {_marked(x)}" for x in lines]
            parts.append("\n".join(map(printable, texts)))
        for row in self:
            if row.group is not None:
                shares.setdefault(row.group, []).append(f"{row.share:.0%} ({row.count:,})")
        if shares:
            header = [
                "group",
                *(f"sense {sense}" for sense in dict.fromkeys(r.sense for r in self)),
            ]
            rows = [[printable(str(label)), *cells] for label, cells in shares.items()]
            parts.append(text_table([header, *rows], range(1, len(header))))
        return "\n\n".join([*parts, self._footer(None)])

    def _repr_html_(self) -> str:
        return f'<pre class="tex2jax_ignore">{html.escape(str(self))}</pre>'


def senses(
    query: Query,
    vectors: Vectors,
    units: Array | None,
    groups: list[tuple[Label, Subset]] | None,
    options: SenseOptions,
    top: int | None,
) -> Results[Sense]:
    """Find the senses of a query's matches in some units, and their shares in each group."""
    corpus, matches, size = query.corpus, Matches.joined(query.find()), options.senses
    if units is not None:
        matches = matches[np.isin(corpus.tokens.units_of(matches.starts), units)]
    if not len(matches):
        raise InputError(
            f"{query.text!r} does not occur here. Loosen the query, or {flag('where')}."
        )
    classes = _classes(corpus, matches)
    labels, typical = _group_each_class(corpus, vectors, matches, classes, size)
    if alone := int(np.count_nonzero(labels < 0)):
        note(f"left out {plural(alone, 'occurrence')} with no known word around.")
    if size and labels.max() + 1 < size:
        note(f"the contexts are so alike that they make only {plural(labels.max() + 1, 'sense')}.")
    if (options.only or 0) > labels.max() + 1:
        raise InputError(
            f"{query.text!r} has {plural(labels.max() + 1, 'sense')} here, so there is no sense "
            f"{options.only}. Choose another, or raise {flag('senses')}."
        )
    shown, total = slice(options.skip, top and options.skip + top), 0
    contexts, rows = list(_typical_contexts(corpus, matches, labels)), []
    tags = [
        None if classes is None else CLASSES[np.bincount(classes[labels == sense]).argmax()]
        for sense in range(len(contexts))
    ]
    owners = corpus.tokens.units_of(matches.starts)
    whole: list[tuple[Label | None, Subset]] = [(None, Subset())]
    for label, subset in groups or whole:
        inside = (
            labels >= 0 if subset.units is None else (labels >= 0) & np.isin(owners, subset.units)
        )
        total += int(inside.sum())
        for sense, typical_words in enumerate(contexts if inside.any() else ()):
            if options.only not in (None, sense + 1):
                continue
            own = np.flatnonzero(inside & (labels == sense))
            lines = _best_lines(query, matches[own], typical[own], shown)
            share, where = len(own) / int(inside.sum()), subset.tests or None
            rows.append(
                Sense(label, sense + 1, len(own), share, typical_words, lines, where, tags[sense])
            )
    basis = "contexts" if classes is None else "parts of speech and contexts"
    caption = (
        f"{plural(len(matches) - alone, 'occurrence')} of {query.text}, grouped by their "
        f"{basis}. A group may be a topic as well as a sense: read its lines. {flag('senses')} "
        "sets their number."
    )
    found = Senses(Sense, rows, caption=caption)
    found.total = total
    return found
