"""An MCP server with one tool, which returns the issues in the JSON file that is its argument."""

import json
import sys
from pathlib import Path
from typing import Any

TOOL = {
    "name": "list_issues",
    "inputSchema": {"type": "object", "properties": {"limit": {"type": "integer"}}},
    "annotations": {"readOnlyHint": True},
}


def issues(limit: int | None) -> str:
    """The whole file, which is a list, or an object with its first issues."""
    text = Path(sys.argv[1]).read_text(encoding="utf-8")
    return json.dumps({"issues": json.loads(text)[:limit]}, indent=2) if limit else text


def answer(method: str, parameters: dict[str, Any]) -> dict[str, Any]:
    match method:
        case "initialize":
            server = {"name": "tracker", "version": "1"}
            return {"result": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": server}}
        case "tools/list":
            return {"result": {"tools": [TOOL]}}
        case "tools/call":
            text = issues(parameters.get("arguments", {}).get("limit"))
            return {"result": {"content": [{"type": "text", "text": text}]}}
    return {"error": {"code": -32601, "message": "no such method"}}


def main() -> None:
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            head = {"jsonrpc": "2.0", "id": request["id"]}
            print(json.dumps(head | answer(request["method"], request.get("params", {}))), flush=True)


if __name__ == "__main__":
    main()
