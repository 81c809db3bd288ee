import numpy as np
import pytest

from vexlib import InputError
from vexlib.verbs.stars import starred_phrases
from vexlib.verbs.terms import Phrases


def test_pronouns_are_nouns_particles_are_adverbs_and_other_tags_are_dropped():
    found = Phrases.of(["It gave up in a week", "", "The!"])
    assert list(found) == [["it-NN", "give-VB", "up-RB", "week-NN"], [], []]


def test_one_string_is_not_taken_for_a_list_of_letters():
    with pytest.raises(InputError, match="list"):
        Phrases.of("it broke")


def test_phrases_index_and_join_as_arrays_do(phrases):
    some = phrases("a-NN b-VB", "", "c-JJ")
    assert list(some[[2, 0]]) == [some[-1], some[0]] == [["c-JJ"], ["a-NN", "b-VB"]]
    assert list(some[np.array([False, True, True])]) == list(some[1:]) == [[], ["c-JJ"]]
    assert list(Phrases.join([some, some[:0], phrases("c-JJ d-RB")])) == [*some, ["c-JJ", "d-RB"]]


def test_each_expression_takes_the_label_of_its_text():
    found, labels = starred_phrases(["It broke. It leaks.", "Five Stars", "I love it"], [True, False, False])
    assert [terms[1] for terms in found] == ["break-VB", "leak-VB", "love-VB"]
    assert labels.tolist() == [True, True, False]
