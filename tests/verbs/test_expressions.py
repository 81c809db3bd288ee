import pytest

from vexlib.text.parsing import Parsed
from vexlib.verbs.expressions import extract

# The example of Li and others (2015).
PAPER = "NP Windows/NNP and/CC Linux/NNP|VP do/VBP not/RB respond/VB|PP to/IN|NP its/PRP$ scroll/NN button/NN"
LONG = "NP it/PRP|VP shuts/VBZ|PRT down/RP|ADVP often/RB|PP at/IN|NP night/NN"
TWO = "NP it/PRP|VP hums/VBZ|O and/CC|VP drops/VBZ|NP calls/NNS"


def given(*sentences):
    def tokens(chunk):
        phrase, *words = chunk.split()
        labels = ["O" if phrase == "O" else f"{'I' if i else 'B'}-{phrase}" for i in range(len(words))]
        return [(*word.split("/"), label) for word, label in zip(words, labels, strict=True)]

    return Parsed.given([sum(map(tokens, sentence.split("|")), []) for sentence in sentences])


def found(*sentences, **options):
    """The expressions, with the head verb in capitals."""
    result = extract(given(*sentences), **options)
    forms = result.parsed.tokens.forms()
    return [
        " ".join(forms[i].upper() if i == head else forms[i] for i in range(first, last))
        for first, last, head in zip(result.first, result.last, result.head, strict=True)
    ]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (PAPER, ["windows and linux do not RESPOND to its scroll button"]),
        ("NP it/PRP|VP has/VBZ been/VBN|ADJP loud/JJ", ["it HAS been loud"]),
        ("NP it/PRP|VP was/VBD broken/VBN", ["it was BROKEN"]),
        ("NP it/PRP|VP would/MD be/VB|ADJP loud/JJ", []),
        ("NP a/DT broken/VBN lid/NN", []),
        ("NP today/NN|NP it/PRP|VP died/VBD", ["it DIED"]),
        ("NP it/PRP|ADVP soon/RB|VP died/VBD|SBAR as/IN|NP ever/RB", ["DIED"]),
        (TWO, ["it HUMS", "DROPS calls"]),
    ],
)
def test_algorithm_1(sentence, expected):
    assert found(sentence) == expected


@pytest.mark.parametrize(("k", "words"), [(2, 2), (3, 3), (5, 5), (6, 6), (9, 6)])
def test_k_counts_chunks(k, words):
    assert found(LONG, max_chunks=k) == [" ".join("it SHUTS down often at night".split()[:words])]


def test_k_is_5_unless_told_and_1_leaves_the_verb_phrase():
    assert found(LONG) == found(LONG, max_chunks=5)
    assert found(PAPER, max_chunks=1) == ["do not RESPOND"]


def test_the_literal_reading_steps_over_other_chunks():
    assert found(TWO, contiguous=False) == ["it HUMS and drops calls", "DROPS calls"]


@pytest.mark.parametrize("contiguous", [True, False])
def test_an_expression_stays_in_its_sentence(contiguous):
    assert found("NP junk/NN", "VP broke/VBD", "NP junk/NN", contiguous=contiguous) == ["BROKE"]


def test_offsets():
    assert extract(given("NP junk/NN", TWO)).spans().values.tolist() == [[1, 0, 7, 3], [1, 12, 23, 12]]
