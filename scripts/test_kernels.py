"""Run the few tests that between them check every kernel. Fail if a kernel was not run.

    python scripts/test_kernels.py [PYTEST ARGUMENTS]

Kernels are compiled for the processor, so they are what may differ on another one. These tests
run in one process, and are few enough for an emulator.
"""

import importlib
import os
import sys
from pathlib import Path
from unittest.mock import patch

import pytest

import pmikit
from pmikit.runtime import jit

TESTS = {
    "counts/test_by_rows.py": [
        "test_segments_may_be_cut_anywhere[kernel]",
        "test_rows_times_columns_and_sums_pass_two_to_the_31[kernel]",
    ],
    "fit/refit/test_sweeps.py": ["test_the_kernel_takes_the_same_steps_as_its_twin"],
    "fit/test_spelling.py": ["test_the_kernel_agrees_with_its_twin"],
    "fit/test_embed.py": ["test_a_split_table_is_the_whole_table"],
    "fit/svd/test_factors.py": [
        "test_products_match_dense_ones[kernel]",
        "test_factors_match_a_dense_svd[kernel-0-(300, 100)]",
    ],
    "text/words/test_rules.py": [
        "test_the_kernels_agree_with_the_rules",
        "test_many_distinct_words_keep_their_ids[kernel]",
    ],
    "vectors/texts/test_encode.py": [
        "test_rows_are_weighted_means[kernel]",
        "test_texts_are_tokenised_as_the_corpus_was[kernel]",
    ],
    "analysis/phrases/test_ngrams.py": ["test_bands_do_not_change_the_counts[kernel]"],
    "analysis/collocations/test_evidence.py": [
        "test_pairs[{'left': 5, 'right': 5}-kernel-log-likelihood-30]"
    ],
}


def kernels():
    """Find every kernel that Python calls. Those with private names are called by kernels."""
    package = Path(pmikit.__file__).parent
    for path in package.rglob("*kernels.py"):
        module = ".".join(path.relative_to(package.parent).with_suffix("").parts)
        for name, value in vars(importlib.import_module(module)).items():
            if not name.startswith("_") and getattr(value, "__globals__", None) is vars(jit):
                yield from filter(None, [getattr(value, "__wrapped__", None)])


def main():
    os.chdir(Path(__file__).parent.parent)
    tests = [f"tests/{file}::{name}" for file, names in TESTS.items() for name in names]
    with patch.object(jit, "_compile", wraps=vars(jit)["_compile"]) as compiling:
        if status := pytest.main([*tests, *sys.argv[1:]]):
            return status
    every, run = set(kernels()), {call.args[0] for call in compiling.call_args_list}
    if missed := sorted(f"{one.__module__}.{one.__name__}" for one in every - run):
        return f"No test ran {', '.join(missed)}. Add one to TESTS in {__file__}."
    print(f"All {len(every)} kernels were run.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
