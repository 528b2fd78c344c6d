"""The SDK's own client, for the tests of the assistant's tools."""

import json
from contextlib import contextmanager

import pytest

for module in ("mcp", "fastapi"):
    pytest.importorskip(module, reason='the tools need: pip install ".[mcp]"')


class Assistant:
    """Calls tools as an assistant does. The client checks each reply against its tool's schema."""

    def __init__(self, portal, client):
        self._portal, self.client = portal, client
        self.tools = {tool.name: tool for tool in portal.call(client.list_tools).tools}

    def result(self, tool, **arguments):
        return self._portal.call(self.client.call_tool, tool, arguments)

    def call(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert not result.is_error, result.content[0].text
        assert [json.loads(each.text) for each in result.content] == [result.structured_content]
        return result.structured_content

    def refusal(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert result.is_error
        return result.content[0].text


@contextmanager
def connected(server, **options):
    """`server` is the SDK's server, its address, or the command that starts it."""
    from anyio.from_thread import start_blocking_portal
    from mcp import Client

    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, read_timeout_seconds=300, **options)) as client,
    ):
        yield Assistant(portal, client)


def assistant_of(engines, **settings):
    from recoskq.assistant.server import create_server

    return connected(create_server(engines, **settings))
