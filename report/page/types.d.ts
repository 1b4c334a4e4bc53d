// What Go writes into the page: report/result.go and internal/trace. An empty list may come as null.

interface Result {
  verdict: string;
  interrupted: boolean;
  versions: Record<string, string> | null;
  duration_ms: number;
  goals: Goal[];
  scenarios: StoredScenario[] | null;
  violations: Violation[];
}

interface Goal {
  number: number;
  title: string;
  status: string;
  boundary: string;
  total: number;
  passed: number;
  duration_ms: number;
}

interface StoredScenario {
  name: string;
  location: string;
  tags: string[] | null;
  goals?: number[];
  status: string;
  duration_ms: number;
  error: string;
  rerun?: string;
  round?: number;
  kept?: string;
  evidence?: { step?: string; step_location?: string; pi_stderr?: string };
}

/** A scenario as the page shows it: one with a violation has failed. */
interface Scenario extends StoredScenario {
  /** Names it in a link. */
  id: string;
  violations: Violation[];
  packed: string | null;
}

interface Violation {
  guard: string;
  location: string;
  detail: string;
  round?: number;
}

interface Trace {
  steps: Step[];
  screens: { svg: string; text: string }[] | null;
  requests: Entry[] | null;
  records: Entry[] | null;
  events: Entry[] | null;
  stderr: Part[] | null;
  processes: Process[] | null;
}

interface Step {
  keyword: string;
  text: string;
  argument: string;
  location: string;
  status: string;
  start: number;
  end: number;
  screen: number;
}

interface Entry {
  at: number;
  title: string;
  summary: string;
  parts: Part[] | null;
}

interface Part {
  label: string;
  text: string;
  folded?: boolean;
}

interface Process {
  pid: number;
  parent: number;
  command: string;
}

type Child = Node | string | false | null | undefined;

/** What fills the page, and what its keys do. */
interface View {
  title: string;
  element: HTMLElement;
  keys: Record<string, () => void>;
}
