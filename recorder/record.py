"""Fills in a run of a case from the real agent."""

from recorder.agents import AGENTS, INSTALLER, PROGRAMS
from recorder.case import Json, Layout, laid_out
from recorder.install import Installation
from recorder.session import converse, execute

SET_UP = ("agent", "env", "files", "touch", "unstable")


class NoRequestError(Exception):
    """The agent ended without asking the model anything."""


def record(installation: Installation, case: Json, run: Json) -> Json:
    with laid_out(case, run) as layout:
        is_agent = run["agent"] in AGENTS
        sent = layout.portable(sent_by(installation, layout, run) if is_agent else offered(installation, layout))
    is_wanted = {
        "subagents": "subagents" in run or sent.get("subagents"),
        "later": "touch" in run,
        "later_skills": sent.get("later_skills"),
    }
    recorded = {key: value for key, value in sent.items() if is_wanted.get(key, True)}
    # Keys stay in their places, so that a renewed file differs only where the agent did.
    kept = {key: value for key, value in run.items() if key in (*SET_UP, *recorded, "version")}
    return kept | recorded | {"version": installation.version(PROGRAMS[run["agent"]])}


def sent_by(installation: Installation, layout: Layout, run: Json) -> Json:
    agent = AGENTS[run["agent"]]
    calls = [agent.reading(layout.project / run["touch"])] if "touch" in run else []
    session = converse(installation, agent, layout, calls)
    if len(session.requests) <= len(calls):
        raise NoRequestError(session.output.strip()[-500:])
    return agent.sent(layout, session)


def offered(installation: Installation, layout: Layout) -> Json:
    launch = INSTALLER.launch(layout)
    output = execute(installation.program(INSTALLER), launch.arguments, layout, launch.variables)
    if (skills := INSTALLER.offered(output)) is None:
        raise NoRequestError(output.strip()[-500:])
    return skills
