"""The book's chapters, and in `book.common` the code that they share."""
