# Every numbered item of the two papers. The book labels each as PAPER-KIND-NUMBER, as in `verbs-table-2`,
# and tests/site checks that the built site has them all.
verbs:
  algorithm:
    1: extracting verb expressions
  equation:
    1: the score of an expression and a label
    2: the probability of a label
    3: the normaliser
    4: the decision
  figure:
    1: a segment of the Markov network
    2: precision and recall, mouse
    3: precision and recall, keyboard
    4: precision and recall, router
    5: mean NDCG
  table:
    1: feature functions
    2: expressions for training and testing
    3: example probabilities, mouse
    4: example probabilities, keyboard
    5: example probabilities, router
targets:
  equation:
    1: the χ² weight of a term
    2: the F-score
    3: PMI orientation
  figure:
    1: targets found by the patterns
    2: the most frequent targets in film reviews
  table:
    1: part-of-speech rules
    2: the film reviews
    3: slang and emoticons
    4: sentences in splits A and B
    5: subjective and objective sentences
    6: polarity classification
    7: precision beside the SemEval systems
