"""What can be recorded, by the names that `skill-lsp context --agent` takes."""

from recorder.agents.base import Agent, Program
from recorder.agents.claude_code import ClaudeCode
from recorder.agents.cline import Cline
from recorder.agents.codex import Codex
from recorder.agents.copilot import Copilot
from recorder.agents.gemini import Gemini
from recorder.agents.installer import Installer
from recorder.agents.opencode import OpenCode
from recorder.agents.pi import Pi
from recorder.agents.qwen import Qwen

AGENTS: dict[str, Agent] = {
    agent.name: agent for agent in (ClaudeCode(), Codex(), OpenCode(), Gemini(), Copilot(), Pi(), Qwen(), Cline())
}
INSTALLER = Installer()
PROGRAMS: dict[str, Program] = {**AGENTS, INSTALLER.name: INSTALLER}
