"""Studies: every configuration answers the same queries, and the answers are measured and compared.

`study` and `plan` turn a study into independent units of work, `units` runs one, `output_folder` records its result,
`metrics` sums the results up, `results` holds them, and `files` writes the report, the tables and the figures.
"""
