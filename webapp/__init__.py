"""The site, its workers and its commands."""

__version__ = "0.1.0"
