"""The plugin system: hooks, protocols, specs and the registry."""
