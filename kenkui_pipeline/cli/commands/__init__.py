"""One module for each command, named as it is typed.

A module's docstring is its help. It has `configure(parser)` and `run(arguments) -> exit status`,
and imports anything slow inside `run`, so that `--help` stays instant.
"""
