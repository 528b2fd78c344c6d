"""Tables and queries of databases. Each driver's module gives a `Database`, and `tables` chooses what to read."""
