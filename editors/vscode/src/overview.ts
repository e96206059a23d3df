/** The result of the server's `skill-lsp.overview` command. */
export interface Overview {
  root: string;
  /** Where the agents are started: the workspace folder, or the root if that lies deeper. */
  folder: string;
  name: string;
  exact: boolean;
  /** A sentence on the tokens that start-up is counted in. */
  units: string;
  agents: Agent[];
  /** The most expensive first. */
  skills: Skill[];
}

export interface Agent {
  id: string;
  name: string;
  tokens: number;
  exact: boolean;
  /** Whether the tokens count skills that it finds only once they are installed. */
  ifInstalled: boolean;
  /** What to do about a listing that is over its budget. */
  advice: string | null;
  /** The title of the edit that raises that budget. */
  setting: string | null;
}

export interface Skill {
  name: string;
  uri: string;
  copies: string[];
  listing: number;
  file: number;
  /** Whether it lies outside the project, as in the home folder. */
  personal: boolean;
  fates: Fate[];
}

export interface Fate {
  agent: string;
  fate: string;
  reason: string | null;
  overBudget: boolean;
  ifInstalled: boolean;
  /** Whether the model gets less than the author meant it to. */
  loss: boolean;
}

export function tokens(count: number, exact: boolean): string {
  return `${exact ? "" : "≈"}${count.toLocaleString("en-US")}`;
}

export function isLoss({ loss }: Fate): boolean {
  return loss;
}

export function label({ fate, ifInstalled }: Fate): string {
  return ifInstalled ? `${fate} if installed` : fate;
}

/** Such as "Claude Code: 108 name only", for each agent that loses something. */
export function losses({ agents, skills }: Overview): string[] {
  const lost = skills.flatMap((skill): Fate[] => skill.fates.filter(isLoss));
  return agents.flatMap(({ name }): string[] => {
    const counts = new Map<string, number>();
    for (const fate of lost.filter(({ agent }): boolean => agent === name).map(label)) {
      counts.set(fate, (counts.get(fate) ?? 0) + 1);
    }
    const parts = [...counts].map(([fate, count]): string => `${tokens(count, true)} ${fate}`);
    return parts.length ? [`${name}: ${parts.join(", ")}`] : [];
  });
}
