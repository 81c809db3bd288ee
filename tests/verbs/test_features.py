import pytest

from vexlib.verbs.features import describe, features


@pytest.fixture
def fired(phrases):
    def fired(line, unknown=()):
        terms = sorted(set(line.split()) - set(unknown))
        found, _ = features(phrases(line), {term: i for i, term in enumerate(terms)})
        return sorted(": ".join(describe(feature, terms)) for feature in found)

    return fired


@pytest.mark.parametrize(
    ("line", "pairs"),
    [
        ("fan-NN", []),
        ("fan-NN stop-VB", ["NN-VB: fan-NN stop-VB"]),
        ("stop-VB fan-NN", ["NN-VB: fan-NN stop-VB"]),
        ("nothing-NN work-VB", ["NN-VB negated: NEGATOR work-VB", "NN-VB: nothing-NN work-VB"]),
        ("fan-NN loud-JJ", ["NN-JJ: fan-NN loud-JJ"]),
        ("nothing-NN good-JJ", ["NN-JJ negated: NEGATOR good-JJ", "NN-JJ: nothing-NN good-JJ"]),
        ("go-VB out-RB", ["RB-VB: out-RB go-VB"]),
        ("never-RB work-VB", ["RB-VB negated: NEGATOR work-VB", "RB-VB: never-RB work-VB"]),
        ("not-RB good-JJ", []),
        ("not-RB fan-NN lid-NN", []),
        ("look-VB good-JJ", []),
    ],
)
def test_each_template_fires_on_its_own_clique(fired, line, pairs):
    assert fired(line) == pairs + sorted(f"unigram: {term}" for term in line.split())


def test_a_feature_fires_once(fired):
    assert fired("fan-NN stop-VB fan-NN stop-VB") == fired("fan-NN stop-VB")
    assert fired("not-RB never-RB work-VB").count("RB-VB negated: NEGATOR work-VB") == 1


def test_a_negator_that_training_never_saw_still_negates(fired):
    assert fired("seldom-RB work-VB", ["seldom-RB"]) == ["RB-VB negated: NEGATOR work-VB", "unigram: work-VB"]


@pytest.mark.parametrize("size", [1, 2, 3, 40])
def test_the_most_features_that_a_phrase_can_have_fit(fired, size):
    line = " ".join(["nothing-NN not-RB", *(f"n{i}-NN v{i}-VB" for i in range(size))])
    assert len(fired(line)) == (2 * size + 2) + size * (size + 2) + 2 * size
