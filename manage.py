#!/usr/bin/env python
"""The `causalplan` command, from a checkout."""

from webapp.cli import main

if __name__ == "__main__":
    main()
