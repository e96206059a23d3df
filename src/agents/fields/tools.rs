//! The values of the fields that list Claude Code's tools, from the documentation of August 2026.

/// The list grows, so an unknown name is wrong only when it is close to one of these.
const NAMES: &str = "Agent Artifact AskUserQuestion Bash CronCreate CronDelete CronList Edit \
                     EndConversation EnterPlanMode EnterWorktree ExitPlanMode ExitWorktree Glob \
                     Grep LSP ListAgents ListMcpResourcesTool Monitor NotebookEdit PowerShell \
                     PushNotification Read ReadMcpResourceTool RemoteTrigger ReportFindings \
                     ScheduleWakeup SendMessage SendUserFile ShareOnboardingGuide Skill Task \
                     TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TodoWrite \
                     ToolSearch WaitForMcpServers WebFetch WebSearch Workflow Write";

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    NAMES.split(' ')
}

/// The rules in one string, split at commas and spaces outside parentheses.
pub(crate) fn rules(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let separates = move |c: char| {
        depth = depth.saturating_add_signed(isize::from(c == '(') - isize::from(c == ')'));
        depth == 0 && (c == ',' || c.is_whitespace())
    };
    text.split(separates).filter(|rule| !rule.is_empty())
}
