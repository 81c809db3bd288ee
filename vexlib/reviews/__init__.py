"""A user's files, DataFrame or strings as one table of reviews."""

from vexlib.reviews.table import Batch, Reviews, Source, read_reviews

__all__ = ["Batch", "Reviews", "Source", "read_reviews"]
