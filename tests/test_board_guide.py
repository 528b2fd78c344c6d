"""The manual's way from three sources to a served map, command by command."""

import re
import shlex
import shutil

from conftest import EXAMPLES, ROOT
from serving import served


def test_the_commands_run_in_order_and_give_what_the_page_says(cli, tmp_path, monkeypatch):
    page = (ROOT / "docs" / "tourism-board.md").read_text(encoding="utf-8")
    *commands, serve = map(shlex.split, re.findall("^recoskq (.*)", page, re.MULTILINE))
    monkeypatch.chdir(shutil.copytree(EXAMPLES / "board", tmp_path / "board"))
    results = [cli(*command) for command in commands]
    assert [status for status, _, _ in results] == [0] * len(commands)
    built, cafe, hotel, museum = (output for _, output, _ in results[2:])
    assert "valley.recoskq: 8 places" in built
    assert "Café Rosa" in cafe and '"Dogs are welcome here."' in cafe
    assert "Hotel Alpenblick" in hotel and "St Anna" in hotel and "Mill Museum" in museum
    assert serve[0] == "serve" and serve[-2] == "--port"
    with served(*serve[1:-2]) as (_, client):
        assert "<title>" in client.get("/").text
        wish = {"keyword": "cafe", "qualities": ["dog friendly"]}
        (match,) = client.post("/api/search", json={"keywords": [wish], "at": "Lindau am Bach"}).json()["matches"]
        assert match["place"]["name"] == "Café Rosa" and match["quote"].startswith("Dogs are welcome")
