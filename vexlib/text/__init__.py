"""Sentences, tokens, lemmas, Penn tags and chunks, as arrays over a whole batch of texts.

`tokens.tokenize` gives sentences and tokens; `parsing.parse` adds the rest.
"""
