"""The one error that a user can mend."""


class InputError(ValueError):
    """A file, column, model or option is wrong. The message is one line that names the cause."""
