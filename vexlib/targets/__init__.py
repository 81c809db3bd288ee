"""Opinion targets by Peleja and Magalhães (2015): sentiment lexicons, subjectivity and part-of-speech rules.

`triples.pattern_triples` runs the whole chain, and `counting` learns a lexicon from rated text.
"""

POLARITIES = ["negative", "neutral", "positive"]
