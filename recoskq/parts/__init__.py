"""The plugin system: hooks, specs and the registry. Each part's protocol is beside the code that calls it."""
