"""Texts for the tests."""

import random
from itertools import accumulate

P = (
    "The harbour office first opened in spring, when difficult floods forced the fishing fleet "
    "to shelter behind the old stone wall."
)
Q = (
    "Every autumn the orchard workers stacked wooden crates beside the railway, waiting for "
    "merchants who rarely arrived before the frost."
)
Z = "港口办公室在春天首次开放当时洪水迫使渔船躲在旧石墙后面"


def _vocabulary():
    rng = random.Random(0)
    syllables = [c + v for c in "bdfgklmnprstvz" for v in "aeiou"]
    sizes = [1] * 30 + [2] * 500 + [3] * 20000
    return list(dict.fromkeys("".join(rng.choices(syllables, k=size)) for size in sizes))


_WORDS = _vocabulary()
_WEIGHTS = list(accumulate(1 / rank for rank in range(3, len(_WORDS) + 3)))


def prose(words, seed):
    """Made-up sentences whose words are as unevenly frequent as a language's."""
    rng = random.Random(seed)
    sentences = []
    while words > 0:
        length = min(words, rng.randint(8, 24))
        sentence = " ".join(rng.choices(_WORDS, cum_weights=_WEIGHTS, k=length))
        sentences.append(sentence.capitalize() + ".")
        words -= length
    return " ".join(sentences)


def around(passage, seed, words=60):
    return f"{prose(words, f'before {seed}')} {passage} {prose(words, f'after {seed}')}"
