"""What several folders of tests share. Every review in the tests is model-written."""

import os
import random
from collections import namedtuple

import pytest

# As the command does: pools of threads only slow such small inputs down.
for pool in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(pool, "1")

Ended = namedtuple("Ended", "code out err")

NASTY = [
    *"it does n't 's 'm I doesn't cannot dont broke leaks www. http:// .com Dr. e.g. 2.5 :) <3".split(),
    *"İ İİ's ß ǅ ﬁ \u212a é 😀 中 _ . ... ! , - ' ’ \" ) & ; > </".split(),
    *"&amp; &#39; &#233; &#0; &#xD800; &#10; &#xfeff; &nbsp; &#x1F600; &shy; &foo; <br> <br <b>".split(),
    *"\u0301\u200b\u200d\ufeff\0\n\t\x1b\x1c\x85\xa0\u2028\ue000\U000e0001\u0378\ufffd\ud800",
    *["\r\n", "<a href=x>", *" " * 12],
]
CLAUSES = [
    *["The lid leaks", "IT DOESNT CHARGE", "the café’s fan rattles", "I love the screen"],
    *["the strap <b>broke</b>", "It&#39;s loud &amp; slow", "the battery is awful", "the keys stick"],
]


@pytest.fixture
def nasty_cells():
    """Seeded cells of whatever has broken a tokeniser."""

    def make(seed, count=300):
        rng = random.Random(seed)
        return ["".join(rng.choices(NASTY, k=rng.randint(0, 9))) for _ in range(count)]

    return make


@pytest.fixture
def messy_reviews(nasty_cells):
    """Seeded titles and bodies: real clauses, with nasty characters between them."""
    import pandas as pd

    def make(seed, count=20):
        rng, noise = random.Random(seed), iter(nasty_cells(seed, 6 * count))

        def cell(most):
            return "".join(f"{next(noise)} {rng.choice(CLAUSES)}. " for _ in range(rng.randint(0, most)))

        return pd.DataFrame([(cell(1), cell(3)) for _ in range(count)], None, ["title", "body"], object)

    return make


@pytest.fixture
def rated(tmp_path):
    """A file that is just enough to train on and to learn either lexicon from."""
    parts = "lid fan strap hinge cable switch pump motor screen wheel button handle".split()
    rows = [f"The {part} stopped working,The {part} broke and the quality is poor.,1" for part in parts]
    rows += [f"The {part} works well,I love the {part} and the quality is excellent.,5" for part in parts]
    path = tmp_path / "rated.csv"
    path.write_text("\n".join(["title,body,stars", *rows, ""]))
    return path


@pytest.fixture
def command(capsys):
    """Run `vexlib` in this process."""
    from vexlib.cli import run

    def command(*arguments):
        return Ended(run(list(map(str, arguments))), *capsys.readouterr())

    return command


@pytest.fixture
def cached_corpora(monkeypatch):
    """Skip the test where it would have to download."""

    def skip(name, *_):
        pytest.skip(f"{name} is not in the cache; set VEXLIB_DATA, or run `make book` once online")

    monkeypatch.setattr("vexlib.datasets.cache._download", skip)
