/** The result of the server's `skill-lsp.overview` command. */
export interface Overview {
  root: string;
  exact: boolean;
  agents: Agent[];
  /** The most expensive first. */
  skills: Skill[];
}

export interface Agent {
  id: string;
  name: string;
  tokens: number;
  exact: boolean;
}

export interface Skill {
  name: string;
  uri: string;
  listing: number;
  file: number;
  fates: Fate[];
}

export interface Fate {
  agent: string;
  fate: string;
  reason: string | null;
}

export function tokens(count: number, exact: boolean): string {
  return `${exact ? "" : "≈"}${count.toLocaleString("en-US")}`;
}
