import numpy as np
import pytest

from vexlib.verbs.terms import Phrases


@pytest.fixture
def phrases():
    """Phrases from terms such as "fan-NN stop-VB", apart from the tagger."""

    def make(*lines):
        terms, term = np.unique(" ".join(lines).split(), return_inverse=True)
        return Phrases(terms.tolist(), term, np.cumsum([0, *(len(line.split()) for line in lines)]))

    return make


@pytest.fixture
def training(phrases):
    """Seeded phrases, negative if they have `break` or a negated `work`, with a tenth of the labels wrong."""
    rng = np.random.default_rng(0)
    terms = "fan-NN lid-NN nothing-NN break-VB work-VB loud-JJ good-JJ not-RB never-RB well-RB".split()
    lines = [" ".join(rng.choice(terms, rng.integers(1, 5))) for _ in range(200)]
    negative = np.array(["break" in line or ("work" in line and "not" in line) for line in lines])
    return phrases(*lines), negative ^ (rng.random(200) < 0.1)
