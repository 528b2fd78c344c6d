from pathlib import Path

from recoskq.testing import ReaderKit


class TestConformance(ReaderKit):
    part = "starter"
    source = Path(__file__).with_name("town.starter.txt")
    count = 3
    position = (60.171, 24.941)
