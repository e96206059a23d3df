"""Records what the real agents send to a model, and compares it with skill-lsp's account."""

import argparse
import difflib
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from recorder.agents import AGENTS, PROGRAMS
from recorder.agents.base import Call
from recorder.case import Json, laid_out, load, rooted, save, unpack
from recorder.compare import compare, modelled
from recorder.generate import generate
from recorder.install import Installation
from recorder.integration import TRIALS, attempt
from recorder.record import NoRequestError, record
from recorder.session import OFFLINE_FLAG, converse, enable_loopback, execute, restart_offline
from recorder.tables import PROBES
from recorder.tables.changes import disagreements
from recorder.tables.rows import render
from recorder.tables.survey import Survey

REPOSITORY = Path(__file__).resolve().parent.parent
FIXTURES = REPOSITORY / "fixtures" / "recordings"
LEAST_AGREEMENT = 0.98


def main() -> int:
    options = parser().parse_args()
    if options.runs_agents:
        if not options.offline:
            installed(options).update(newest=options.newest)
            restart_offline()
        enable_loopback()
    return int(options.command(options))


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="python3 -m recorder", description=__doc__)
    top.add_argument(OFFLINE_FLAG, action="store_true", help=argparse.SUPPRESS)
    top.set_defaults(runs_agents=False)
    commands = top.add_subparsers(required=True)

    real = argparse.ArgumentParser(add_help=False)
    real.set_defaults(runs_agents=True)
    real.add_argument("--newest", action="store_true", help="use the newest agents, not the pinned")
    real.add_argument("--install-in", type=Path, default=REPOSITORY / "target" / "agents", metavar="FOLDER")
    cases = argparse.ArgumentParser(add_help=False)
    cases.add_argument("cases", nargs="*", type=Path, help="files or folders (default: fixtures)")
    cases.add_argument("--agent", choices=PROGRAMS, action="append", help="only this agent's runs")

    command = commands.add_parser("record", parents=[real, cases], help=run_record.__doc__)
    command.add_argument("--check", action="store_true", help="write nothing; fail on a change")
    command.set_defaults(command=run_record)

    command = commands.add_parser("compare", parents=[cases], help=run_compare.__doc__)
    command.add_argument("--binary", type=Path, default=REPOSITORY / "target/debug/skill-lsp")
    command.set_defaults(command=run_compare)

    command = commands.add_parser("generate", help=run_generate.__doc__)
    command.add_argument("folder", type=Path)
    command.add_argument("--seed", type=int, default=0, help="of the first project")
    command.add_argument("--count", type=int, default=10)
    command.add_argument("--size", type=int, default=1, help="how many projects' worth of files each has")
    command.set_defaults(command=run_generate)

    command = commands.add_parser("show", parents=[real], help=run_show.__doc__)
    command.add_argument("agent", choices=AGENTS)
    command.add_argument("case", type=Path)
    command.add_argument(
        "--call",
        action="append",
        default=[],
        metavar="TOOL=JSON",
        help="a tool call for the model to make, one on each turn",
    )
    command.add_argument("--arg", action="append", default=[], help="an argument for the agent")
    command.add_argument(
        "--before",
        action="append",
        default=[],
        metavar="ARGUMENTS",
        help="first run the agent with only these, such as 'plugin validate .'",
    )
    command.set_defaults(command=run_show)

    command = commands.add_parser("integrate", parents=[real], help=run_integrate.__doc__)
    command.add_argument("--agent", choices=AGENTS, action="append", help="only this agent")
    command.add_argument("--trial", choices=TRIALS, action="append", help="only this trial")
    command.add_argument("--binary", type=Path, default=REPOSITORY / "target/debug/skill-lsp")
    command.set_defaults(command=run_integrate)

    probed = argparse.ArgumentParser(add_help=False, parents=[real])
    probed.add_argument("--agent", choices=PROBES, action="append", help="only this agent")

    command = commands.add_parser("tables", parents=[probed], help=run_tables.__doc__)
    command.add_argument("--check", action="store_true", help="write nothing; fail on a change")
    command.set_defaults(command=run_tables)

    command = commands.add_parser("changes", parents=[probed], help=run_changes.__doc__)
    command.add_argument("--seed", type=int, default=0)
    command.add_argument("--count", type=int, default=300, help="for each agent")
    command.add_argument("--binary", type=Path, default=REPOSITORY / "target/debug/skill-lsp")
    command.set_defaults(command=run_changes)

    command = commands.add_parser("unpack", help=run_unpack.__doc__)
    command.add_argument("case", type=Path)
    command.add_argument("folder", type=Path)
    command.set_defaults(command=run_unpack)
    return top


def run_record(options: argparse.Namespace) -> int:
    """record cases anew, and print what changed"""
    installation, runs, changed, failed = installed(options), 0, 0, 0
    for path, case, index, run in chosen_runs(options):
        runs += 1
        try:
            case["runs"][index] = record(installation, case, run)
        except NoRequestError as error:
            failed += 1
            report(path, index, run, [f"no request was sent: {error}"])
            continue
        if "version" in run:
            differences = compare(run, case["runs"][index]).differences
            changed += bool(differences)
            report(path, index, run, differences)
        if not options.check:
            save(path, case)
    if options.newest and not (options.check or options.cases or failed):
        installation.pin([PROGRAMS[name] for name in options.agent or PROGRAMS])
    print(f"{runs} runs: {changed} changed, {failed} sent nothing")
    return int(failed > 0 or runs == 0 or (options.check and changed > 0))


def run_compare(options: argparse.Namespace) -> int:
    """compare `skill-lsp context` with recorded cases"""
    checks = failed = 0
    for path, case, index, run in chosen_runs(options):
        if "version" not in run:
            raise SystemExit(f"{path} is not recorded yet")
        tally = compare(run, modelled(options.binary.resolve(), case, run))
        report(path, index, run, tally.differences)
        checks += tally.checks
        failed += len(tally.differences)
    print(f"{checks - failed} of {checks} checks agree")
    return int(failed > 0 or checks == 0)


def run_generate(options: argparse.Namespace) -> int:
    """write seeded random projects as cases to record"""
    options.folder.mkdir(parents=True, exist_ok=True)
    for seed in range(options.seed, options.seed + options.count):
        save(options.folder / f"seed-{seed:04}.json", generate(seed, options.size))
    return 0


def run_show(options: argparse.Namespace) -> int:
    """print an agent's requests for a case in full, as JSON"""
    agent, case, installation = AGENTS[options.agent], load(options.case), installed(options)
    run: Json = next((run for run in case.get("runs", []) if run["agent"] == agent.name), {})
    with laid_out(case, run) as layout:
        before = [
            execute(installation.program(agent), rooted(line, layout.root).split(), layout, {})
            for line in options.before
        ]
        calls = [
            Call(tool, json.loads(rooted(arguments, layout.root)))
            for tool, _, arguments in (call.partition("=") for call in options.call)
        ]
        arguments = [rooted(argument, layout.root) for argument in options.arg]
        session = converse(installation, agent, layout, calls, arguments)
        shown = {"before": before, "output": session.output, "requests": session.requests}
        sent = agent.sent(layout, session) if session.requests else {}
        print(json.dumps(layout.portable(sent | shown), indent=1))
    return int(not session.requests)


def run_integrate(options: argparse.Namespace) -> int:
    """try the hook, the plugin, the MCP server and the wrapper in the real agents"""
    outcomes = [
        attempt(installed(options), AGENTS[agent], trial, options.binary.resolve())
        for trial in options.trial or TRIALS
        for agent in options.agent or AGENTS
    ]
    return int(not all(outcomes))


def run_tables(options: argparse.Namespace) -> int:
    """record each agent's table of configuration keys anew, and print what changed"""
    installation, changed = installed(options), False
    for name in options.agent or PROBES:
        probe = PROBES[name](installation)
        with probe.opened() as subjects:
            new = render(str(installation.version(probe.agent)), [Survey(one).table() for one in subjects])
        path = REPOSITORY / "src" / "agents" / probe.module / "keys.txt"
        old = path.read_text(encoding="utf-8") if path.exists() else ""
        # The first line has the version, which may change alone.
        differences = list(difflib.unified_diff(old.splitlines()[1:], new.splitlines()[1:], name, name, lineterm=""))
        print("\n".join([*differences, f"{name}: {probe.questions} questions"]), flush=True)
        changed |= bool(differences)
        if not options.check:
            path.write_text(new, encoding="utf-8")
    return int(options.check and changed)


def run_changes(options: argparse.Namespace) -> int:
    """change sound configuration files at random, and compare `skill-lsp check` with the agents"""
    is_short = False
    for name in options.agent or PROBES:
        lines = disagreements(PROBES[name](installed(options)), options.binary.resolve(), options.seed, options.count)
        print("\n".join([*lines, f"{name}: {options.count - len(lines)} of {options.count} agree"]), flush=True)
        is_short |= len(lines) > options.count * (1 - LEAST_AGREEMENT)
    return int(is_short)


def run_unpack(options: argparse.Namespace) -> int:
    """write a case's files into a folder"""
    unpack(load(options.case)["files"], options.folder.resolve())
    return 0


def installed(options: argparse.Namespace) -> Installation:
    return Installation(options.install_in.resolve())


def chosen_runs(options: argparse.Namespace) -> Iterator[tuple[Path, Json, int, Json]]:
    for given in options.cases or [FIXTURES]:
        for path in sorted(given.glob("*.json")) if given.is_dir() else [given]:
            case = load(path)
            for index, run in enumerate(case["runs"]):
                if run["agent"] in (options.agent or PROGRAMS):
                    yield path, case, index, run


def report(path: Path, index: int, run: Json, lines: list[str]) -> None:
    for line in lines:
        print(f"{path.stem}[{index}] {run['agent']}: {line}", flush=True)


if __name__ == "__main__":
    sys.exit(main())
