// What Go writes into the page: report/result.go and internal/trace. An empty list may come as null.

interface Result {
  verdict: string;
  interrupted: boolean;
  versions: Record<string, string> | null;
  duration_ms: number;
  pis?: string[];
  goals: Goal[];
  scenarios: StoredScenario[] | null;
  violations: Violation[];
  shard?: { index: number; count: number; total: number };
  selection?: string;
}

interface Goal {
  number: number;
  title: string;
  status: string;
  boundary: string;
  total: number;
  passed: number;
  duration_ms: number;
  pis?: Tally[];
}

interface Tally {
  status: string;
  passed: number;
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
  pi?: string;
  passes_on?: string[];
  kept?: string;
  evidence?: { step?: string; step_location?: string; pi_stderr?: string; clues?: { label: string; text: string }[] };
}

/** A scenario as the page shows it: one with a violation has failed. */
interface Scenario extends StoredScenario {
  /** Names it in a link, with its Pi. */
  id: string;
  /** Its name, its round and its Pi. */
  title: string;
  file: string;
  line: number;
  /** Of its steps. It is empty without a trace. */
  digest: string;
  violations: Violation[];
  packed: string | null;
}

interface Violation {
  guard: string;
  location: string;
  detail: string;
  round?: number;
  pi?: string;
  step?: number;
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
  /** Its address, if that may differ from the one that led to it. */
  place?: Record<string, string>;
  /** Notes the scroll and the focus, for `restore` to bring back once the view is on the page again. */
  save?: () => void;
  restore?: () => void;
}
