import numpy as np
import pytest
from nltk.chunk import ChunkScore, conlltags2tree

from vexlib.datasets import tagged
from vexlib.text.parsing import CHUNKS, TAGS, Parsed, chunk, parse, tag
from vexlib.text.tokens import Tokens


def test_tag_accuracy_on_the_web_treebank(cached_corpora):
    sentences = tagged.ewt("test")
    found = TAGS[tag(Tokens.given([[word for word, _ in sentence] for sentence in sentences]))]
    accuracy = np.mean(found == [true for sentence in sentences for _, true in sentence])
    assert accuracy >= 0.94


def test_chunk_f1_on_conll_2000_given_true_tags(cached_corpora):
    sentences = list(map(tagged.as_web_treebank, tagged.conll2000("test")))
    true = Parsed.given(sentences)
    found, score = iter(CHUNKS[chunk(true.tokens, true.tag)].tolist()), ChunkScore()
    for sentence in sentences:
        guess = [(word, true_tag, next(found)) for word, true_tag, _ in sentence]
        score.score(conlltags2tree(sentence), conlltags2tree(guess))
    assert score.f_measure() >= 0.935


def test_a_chunk_ends_with_its_sentence_or_where_another_begins():
    first = [("a", "DT", "B-NP"), ("b", "NN", "I-NP"), ("c", "NN", "B-NP")]
    second = [("d", "NN", "I-NP"), ("e", "VB", "I-VP"), (",", ",", "O"), (".", ".", "O")]
    assert str(Parsed.given([first, second])) == "[NP a b] [NP c] [NP d] [VP e] , ."


def test_a_text_is_parsed_alike_alone_and_in_a_batch(messy_reviews):
    cells = messy_reviews(0).body.tolist()
    alone, together = [parse([cell]) for cell in cells], parse(cells)
    assert together.tag.tolist() == [tag for parsed in alone for tag in parsed.tag]
    assert together.chunk.tolist() == [chunk for parsed in alone for chunk in parsed.chunk]


@pytest.mark.parametrize("cells", [[], [""], [" ", "<br>"]])
def test_no_tokens(cells):
    assert str(parse(cells)) == ""
