"""One module for each command, with `SUMMARY`, `USAGE`, `add_arguments(parser)` and `run(arguments)`.

Every module here is imported for `--help`, so each imports NumPy and the like only inside `run`.
"""
