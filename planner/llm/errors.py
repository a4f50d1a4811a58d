"""What goes wrong with a language model."""

from causal.errors import InputError


class ModelUnavailable(InputError):
    """The model cannot be had, does not fit in memory, or gives no usable answer."""
