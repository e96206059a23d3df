"""Cline, through the Chat Completions API."""

from pathlib import Path

from recorder.agents.base import Agent, Call, Launch, Reply, Session, chat_completion, first_match, strings
from recorder.case import Json, Layout


class Cline(Agent):
    name = "cline"
    package = "cline"
    program = "cline"

    def launch(self, layout: Layout, url: str, cache: Path) -> Launch:
        sign_in = ["auth", "--provider", "openai-compatible", "--apikey", "dummy", "--modelid", "m"]
        return Launch(["say hello"], {}, first=[*sign_in, "--baseurl", f"{url}/v1"])

    def reading(self, file: Path) -> Call:
        return Call("read_files", {"files": [{"path": str(file)}]})

    def reply(self, path: str, request: Json, call: Call | None) -> Reply:
        # It asks again for as long as the model only talks.
        end = Call("submit_and_exit", {"summary": "Nothing was to be done.", "verified": True})
        return chat_completion(request, call or end)

    def sent(self, layout: Layout, session: Session) -> Json:
        first = session.requests[0]
        names = first_match(r"(?<=Available skills: ).*(?=\.\Z)", strings(first["tools"]))
        rules = first_match(r"(?<=\n\n# Rules\n).*", strings(first["messages"][0]))
        return {
            "skills": [{"name": name, "description": ""} for name in names.split(", ") if name],
            "instructions": [{"path": None, "text": rules}] if rules else [],
            "later": [],
        }
