import numpy as np
import pytest

WORDS = "the screen keys is not great awful sooo gr8 if but and , . ! :) 😀 café null 5 <br/> &amp; doesn't"


@pytest.fixture
def random_cells():
    """Seeded cells, some empty, of words that exercise every step."""

    def make(seed, count=60, words=WORDS + " excellent poor"):
        rng = np.random.default_rng(seed)
        return [" ".join(rng.choice(words.split(), rng.integers(0, 30))) for _ in range(count)]

    return make
