"""Reads a text of opening hours in OpenStreetMap's syntax. It needs no place and no date, so a load can check texts.

A text is respelled (`wording`), and then parsed (`rules`, `days`, `times`).
"""
