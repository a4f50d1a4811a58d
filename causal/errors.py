"""The one error that means "the input is wrong", as opposed to "the program is"."""


class InputError(ValueError):
    """Bad input. The message names the cause and is fit to show to whoever gave it."""
