"""Questions about words and the company they keep."""

from __future__ import annotations

import os
from typing import Unpack

from pmikit import option_types
from pmikit.collocations.coherence import Coherence, CoherenceOptions, coherence
from pmikit.collocations.collocates import collocates, side_by_side
from pmikit.collocations.concordance import Line, LineOptions, concordance
from pmikit.collocations.explain import Explanation, explain
from pmikit.collocations.network import network
from pmikit.collocations.pairs import pairs
from pmikit.collocations.ranking import Collocate, Ranking
from pmikit.collocations.words import Word, list_words
from pmikit.errors import InputError, OptionError
from pmikit.model.stages import Stages, Tests, parts_of
from pmikit.phrases.find import Phrase, find_phrases
from pmikit.phrases.settings import Phrasing
from pmikit.readers.groups import Groups, word_groups
from pmikit.results import Results
from pmikit.runtime.workspace import in_workspace
from pmikit.scores.settings import Scoring
from pmikit.signatures import public
from pmikit.studies.settings import Grouping


class CollocationQuestions(Stages):
    """The methods of `Model` that need no vectors."""

    @public()
    def words(
        self,
        pattern: str | None = None,
        *,
        top: int | None = 20,
        where: Tests | None = None,
        removed: bool = False,
    ) -> Results[Word]:
        """List words by frequency, with their range and dispersion.

        Parameters
        ----------
        pattern : str, default=None
            A wildcard, such as `democra*`.
        top : int, default=20
            How many rows to return. None returns them all.
        where : str or list of str, default=None
            Short for `model.where(...)` before this question.
        removed : bool, default=False
            List the rare words and stop words too.

        Returns
        -------
        Results of Word
            The most frequent first.

        Examples
        --------
        >>> import pmikit
        >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
        >>> [(row.word, row.count) for row in model.words("s*", top=2)]
        [('sugar', 7), ('sail', 6)]
        """
        if where:
            return self.where(where).words(pattern, top=top, removed=removed)
        return list_words(self._source.counts, self._subset.units, pattern, top, removed)

    @public(Scoring)
    def explain(
        self, word: str, context: str, **options: Unpack[option_types.ScoreOptions]
    ) -> Explanation:
        """Show the counts and the arithmetic behind one score.

        Parameters
        ----------
        word : str
            A word of the vocabulary.
        context : str
            A context of the table.
        **options
            `help` lists them.

        Returns
        -------
        Explanation

        Examples
        --------
        >>> import pmikit
        >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
        >>> pair = model.explain("crew", "deck")
        >>> pair.count, round(pair.pmi, 4)
        (4, 1.5278)
        """
        behind = self.scores if self._parts.vectors and self._has_scores else None
        return explain(self.counts, word, context, Scoring.of(options), behind)

    @public(Ranking, Grouping)
    def collocates(
        self,
        query: str,
        top: int | None = 20,
        *,
        where: Tests | None = None,
        **options: Unpack[option_types.CollocateOptions],
    ) -> Results[Collocate]:
        """Rank the collocates of a word, a wildcard or words in a row; by logDice unless told.

        Parameters
        ----------
        query : str
            A word, a wildcard such as `democra*`, or several words in a row.
        top : int, default=20
            How many rows to return. None returns them all.
        where : str or list of str, default=None
            Short for `model.where(...)` before this question.
        **options
            `help` lists them.

        Returns
        -------
        Results of Collocate
            The strongest first.

        Examples
        --------
        >>> import pmikit
        >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
        >>> model.collocates("crew", measure="pmi")[0].count
        4
        """
        ranking, grouping = Ranking(**Ranking.pick(options)), Grouping(**Grouping.pick(options))
        within = self.where(where or ())
        with in_workspace():
            if grouping.by is None and grouping.step is None:
                return collocates(within.counts, query, ranking, top)
            if grouping.by is None:
                raise OptionError("--step puts the values of a column in bins. Name it with --by.")
            groups = within.groupby(grouping.by, step=grouping.step)
            parts = ((label, parts_of(groups.pop(label))) for label in list(groups))
            counted = ((label, part.where, part.counts) for label, part in parts)
            return side_by_side(counted, query, ranking, top)

    @public(Ranking)
    def pairs(
        self,
        top: int | None = 20,
        *,
        context: str | None = None,
        each: bool = False,
        where: Tests | None = None,
        **options: Unpack[option_types.RankOptions],
    ) -> Results[Collocate]:
        """Rank the pairs of the whole table; by log-likelihood unless told.

        Parameters
        ----------
        top : int, default=20
            How many rows to return. None returns them all.
        context : str, default=None
            List only the pairs with this context or label.
        each : bool, default=False
            List the top pairs of each context or label.
        where : str or list of str, default=None
            Short for `model.where(...)` before this question.
        **options
            `help` lists them.

        Returns
        -------
        Results of Collocate
            The strongest first.

        Examples
        --------
        >>> import pmikit
        >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
        >>> len(model.pairs(5, min_pair_count=3))
        5
        """
        with in_workspace():
            return pairs(self.where(where or ()).counts, Ranking.of(options), top, context, each)

    @public(Ranking)
    def network(
        self,
        *words: str,
        top: int = 8,
        depth: int = 2,
        where: Tests | None = None,
        **options: Unpack[option_types.RankOptions],
    ) -> Results[Collocate]:
        """List the edges from words to their collocates, and from those to theirs.

        Parameters
        ----------
        *words : str
            The words to start from.
        top : int, default=8
            How many collocates of each word to follow.
        depth : int, default=2
            How many steps to take.
        where : str or list of str, default=None
            Short for `model.where(...)` before this question.
        **options
            `help` lists them.

        Returns
        -------
        Results of Collocate
            A row for each edge.

        Examples
        --------
        >>> import pmikit
        >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
        >>> len(model.network("crew", top=2, depth=1))
        2
        """
        return network(self.where(where or ()).counts, words, Ranking.of(options), top, depth)

    @public(LineOptions)
    def concordance(
        self,
        query: str,
        context: str | None = None,
        *,
        top: int | None = 100,
        where: Tests | None = None,
        **options: Unpack[option_types.ConcordanceOptions],
    ) -> Results[Line]:
        """List keyword-in-context (KWIC) lines, as they were typed.

        Parameters
        ----------
        query : str
            A word, a wildcard such as `democra*`, or several words in a row.
        context : str, default=None
            With this, there is a line for each time that the pair was counted.
        top : int, default=100
            How many rows to return. None returns them all.
        where : str or list of str, default=None
            Short for `model.where(...)` before this question.
        **options
            `help` lists them.

        Returns
        -------
        Results of Line

        Examples
        --------
        >>> import pmikit
        >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
        >>> line = model.concordance("crew", width=2)[0]
        >>> line.left, line.match, line.right
        ('rope deck', 'crew', 'we')
        """
        if where:
            return self.where(where).concordance(query, context, top=top, **options)
        text = self._source.counts, self._subset.units
        return concordance(*text, query, context, LineOptions.of(options), top)

    @public(Phrasing)
    def phrases(
        self, top: int | None = 20, **options: Unpack[option_types.PhraseOptions]
    ) -> Results[Phrase]:
        """List multi-word expressions of two to five words.

        Parameters
        ----------
        top : int, default=20
            How many rows to return. None returns them all.
        **options
            `help` lists them.

        Returns
        -------
        Results of Phrase

        Examples
        --------
        >>> import pmikit
        >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
        >>> model.phrases(max_length=2)[0].phrase
        'boat harbour'
        """
        self._source.counts.text("finding phrases")
        with in_workspace():
            return find_phrases(self.corpus, Phrasing.of(options), top)

    @public(CoherenceOptions)
    def coherence(
        self,
        topics: Groups,
        *,
        encoding: str | None = None,
        **options: Unpack[option_types.CoherenceOptions],
    ) -> Results[Coherence]:
        """Score a topic model's word lists by NPMI, UCI, UMass and C_V.

        Parameters
        ----------
        topics : path or mapping or list
            A file, a mapping or a list of lists of words, the most probable word first.
        encoding : str, default=None
            The encoding of the files; UTF-8 if None.
        **options
            `help` lists them.

        Returns
        -------
        Results of Coherence
            A row for each topic.

        Examples
        --------
        >>> import pmikit
        >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
        >>> round(model.coherence([["flour", "sugar", "butter"]])[0].npmi, 3)
        0.636
        """
        text = self._source.counts.text("coherence").corpus.words, self._tokens
        rows = coherence(*text, word_groups(topics, encoding), CoherenceOptions.of(options))
        if isinstance(topics, str | os.PathLike) and all(row.npmi is None for row in rows):
            raise InputError(
                f"no topic in {topics} has two words of the corpus; the first was read as "
                f"{[*rows[0].words, *rows[0].unknown][:5]}. Write one topic a line, as "
                "`name: word word`."
            )
        return rows
