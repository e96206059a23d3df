"""Each agent's table of configuration keys, and what a wrong one costs, from the installed agent."""

from recorder.tables.claude_code import ClaudeCodeProbe
from recorder.tables.codex import CodexProbe
from recorder.tables.copilot import CopilotProbe
from recorder.tables.gemini import GeminiProbe
from recorder.tables.opencode import OpenCodeProbe
from recorder.tables.pi import PiProbe
from recorder.tables.probe import Probe
from recorder.tables.qwen import QwenProbe

PROBES: dict[str, type[Probe]] = {
    probe.agent.name: probe
    for probe in (ClaudeCodeProbe, CodexProbe, OpenCodeProbe, GeminiProbe, CopilotProbe, PiProbe, QwenProbe)
}
