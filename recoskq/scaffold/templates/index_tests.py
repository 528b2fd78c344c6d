from recoskq.testing import IndexKit


class TestConformance(IndexKit):
    part = "starter"
