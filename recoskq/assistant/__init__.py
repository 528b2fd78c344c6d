"""The tools that an assistant calls, over the Model Context Protocol. They need the `mcp` extra."""
