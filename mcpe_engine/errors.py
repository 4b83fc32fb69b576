"""The one exception that users are meant to see."""


class InputError(ValueError):
    """Bad input or too much work. The message is plain text that names the cause and what to change."""
