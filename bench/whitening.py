"""Fits embedding/whitening.npy: `python -m bench.whitening`. It takes a few minutes.

Sums of token vectors tell languages apart far better than meanings. The matrix takes out the
differences between the languages' means, and evens out the other directions. Changing it changes
every archive's sketches, and so needs a new `MEANING` in the Rust core and a new model folder.
"""

import random
from pathlib import Path

import numpy as np
from copytrail import _native, embedding
from copytrail.embedding import converting, fetching
from copytrail.embedding.model import Vectors, normalised

from bench import corpora

# Weak directions are mostly noise, and are raised less.
_SMOOTHING = 0.05
_DOCUMENTS = 300


def fitted(tokens: Vectors) -> Vectors:
    """None of its texts is from the corpus on which matching by meaning is measured."""
    model, rng = embedding.load(may_fetch=True), random.Random(1)

    def sentences(texts: list[str]) -> Vectors:
        units = [unit for own in _native.unit_texts(texts) for unit in own]
        return normalised(np.array([tokens[own].sum(0) for own in model.tokens(units)]))

    # One text in every language, so that the means differ by language alone.
    languages = [sentences([document.text]) for document in corpora.documents("udhr")]
    means = np.array([own.mean(0) for own in languages])
    others = [
        sentences([d.text[:3000] for d in rng.sample(corpora.documents(name), _DOCUMENTS)])
        for name in ("pan13/src", "reuters/texts", "vietnamese-news/texts", "acl-papers/texts")
    ]
    sample = np.concatenate([*languages, *others])
    basis, _ = np.linalg.qr(np.vstack([means[1:] - means[0], sample.mean(0)]).T)
    projection = np.eye(_native.DIMENSIONS) - basis @ basis.T
    # The tokens stand in for the languages that the sample lacks.
    own, frequencies = tokens @ projection, converting.token_frequencies(fetching.prepared_folder())
    spreads = np.cov((sample @ projection).T), (own * frequencies[:, None]).T @ own
    variances, directions = np.linalg.eigh(sum(spread / spread.trace() for spread in spreads))
    return projection @ directions / np.sqrt(variances + _SMOOTHING * variances.mean())


if __name__ == "__main__":
    matrix = fitted(converting.token_vectors(fetching.prepared(True, None)))
    np.save(Path(converting.__file__).with_name("whitening.npy"), matrix.astype(np.float16))
