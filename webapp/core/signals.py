from django.dispatch import Signal

# Sent once the site can be played, with its `url` and a function `say` that prints a line.
serving = Signal()
