"""The public corpora and our labels, for the book and for training. Needs a checkout of the project."""

from vexlib.datasets.cache import DATA, MissingCorpus, cache_folder, fetch, manifest

__all__ = ["DATA", "MissingCorpus", "cache_folder", "fetch", "manifest"]
