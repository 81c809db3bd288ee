import random

import numpy as np
import pandas as pd
import pytest

from vexlib.errors import InputError
from vexlib.targets.patterns import FAMILIES, OTHER, POSSIBLE, Rule, covered, match, rank_rules
from vexlib.text.tokens import Tokens, tokenize

SENTENCE = "we/prp love/v the/dt battery/n life/n of/in it/prp ."


def given(*sentences):
    parts = [[token.partition("/") for token in sentence.split()] for sentence in sentences]
    family = [FAMILIES.index(name) if name else OTHER for part in parts for _, _, name in part]
    return Tokens.given([[word for word, _, _ in part] for part in parts]), np.array(family, np.int8)


def found(rule, reading, *sentences):
    tokens, family = given(*sentences)
    spans = match(tokens, family, [Rule.parse(rule)], reading)
    return [" ".join(tokens.forms()[first:last]) for first, last, _ in spans.to_numpy()]


def test_notation_round_trip():
    assert [Rule.parse(str(rule)) for rule in POSSIBLE] == list(POSSIBLE)
    assert [str(Rule.parse(text)) for text in ("n v#A", "n #A")] == ["n v#A", "n #A"]


def test_fuzzed_text_is_a_rule_or_gets_one_line():
    rng, rules = random.Random(0), 0
    pieces = [*FAMILIES, " ", " ", "#A", "#B", "#", "\n", "\t", "A", "x", "\0", "é", "\ud800", "(", "n" * 999]
    for _ in range(20_000):
        text = "".join(rng.choices(pieces, k=rng.randrange(6)))
        try:
            rule = Rule.parse(text)
        except InputError as error:
            assert str(error).isprintable() and len(str(error)) < 400
        else:
            assert rule in POSSIBLE and "".join(str(rule).split()) == "".join(text.split())
            rules += 1
    assert rules > 50


@pytest.mark.parametrize(
    ("rule", "context", "pair"),
    [
        ("v dt#B", ["battery life"], []),
        ("dt v#B", [], ["love the"]),
        ("in prp#A", ["battery life"], ["of it"]),
        ("n in#A", ["battery"], ["life of"]),
        ("dt n#B", ["life"], []),
        ("n #A", ["battery"], ["battery life", "life of"]),
        ("dt #B", ["battery life"], ["love the"]),
        ("n v#A", [], []),
    ],
)
def test_both_readings(rule, context, pair):
    assert (found(rule, "context", SENTENCE), found(rule, "pair", SENTENCE)) == (context, pair)


@pytest.mark.parametrize("reading", ["context", "pair"])
def test_no_rule_reaches_into_another_sentence(reading):
    assert match(*given("fan/n", "fan/n", "is/v", "fan/n"), POSSIBLE, reading).empty


def test_one_family_needs_no_second_word():
    assert (
        found("a #B", "context", "great/a camera/n")
        == found("v #A", "context", "camera/n died/v")
        == ["camera"]
    )


@pytest.mark.parametrize("reading", ["context", "pair"])
def test_rules_together_find_what_they_find_alone(reading):
    rng = random.Random(1)
    text = given(*(" ".join("w/" + rng.choice([*FAMILIES, "n", ""]) for _ in range(9)) for _ in range(50)))
    rules = rng.sample(POSSIBLE, 35)
    alone = pd.concat(match(*text, [rule], reading).assign(rule=i) for i, rule in enumerate(rules))
    expected = alone.groupby(["first", "last"], as_index=False).rule.min()
    pd.testing.assert_frame_equal(match(*text, rules, reading), expected)


def test_learning_finds_the_rule_behind_the_labels():
    text = given("fan/n is/v loud/a", "lid/n feels/v cheap/a", "son/n is/v here/r", "in/in the/dt box/n")
    ranked = rank_rules(*text, pd.DataFrame({"cell": [1, 0], "start": 0, "end": 3}))
    assert [(str(rule), *rest) for rule, *rest in ranked[:2].to_numpy()] == [
        ("v a#A", 2, 2, 2),
        ("v #A", 3, 2, pytest.approx(4 / 3)),
    ]
    assert ranked.score[2] == 0


def test_a_span_covers_every_token_that_it_touches():
    spans = pd.DataFrame([(1, 3, 6), (1, 0, 2), (0, 2, 2)], columns=["cell", "start", "end"])
    first, last = covered(tokenize(["ab", "cd ef gh"]), spans)
    assert (first.tolist(), last.tolist()) == ([2, 1, 1], [3, 2, 1])
