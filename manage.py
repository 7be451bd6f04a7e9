#!/usr/bin/env python
"""The `ethostate` command, for a checkout."""

from behaviour.command_line import main

if __name__ == "__main__":
    main()
