// The parts of the API's replies that the page reads. /openapi.json has them whole.

type Child = Node | string | number | false | null | undefined | Child[];

interface Paged { next_cursor?: string }
interface Place { file: string; line: number; source?: string; message?: string }

interface RunEntry {
  run: string; command: string; project: string; started: string; status: string;
  applied: boolean; undone: boolean; confidence: string | null; bugs: string[];
}

interface Run {
  run: string; command: string; status: string; stopReason: string; success: boolean; applied: boolean;
  confidence: string | null; review: string | null; diff: string; finalOutput: string;
  bugs: Bug[]; fixes: Attempt[]; cost: { commandRuns: number; trials: number; modelCalls: number };
  redactedDiff?: string; cause?: string; next?: string; draft?: string; needsPerson?: Place[];
  proof?: string[]; ruledOut?: string[]; steps?: string[]; remarks?: string[];
}

interface Bug { id: string; message: string; parent: string | null; state: string; diagnostics: number; suspects: Place[] | null }

interface Attempt {
  attempt: number; bug: string; strategy: string; rule?: string; result: string; duration: number; why?: string; tried?: string[];
  errorAnalysis: Place & { type: string; message: string };
  evidence?: { witness?: Reason; against?: Reason[] };
  rival?: { diff: string; input?: string; chosen?: string; other?: string; test?: string };
}

interface Reason { kind: string; text: string }
interface Review { id: string; run: string; status: string; command: string; created: string; sha256: string; evidence: Run }
interface Correction { correction_applied: boolean; corrected_intent: string; actions_taken: string[]; questions: string[] }
interface Task { task_id: string; status: string; run?: string; result?: Walk; error?: { message: string; hint: string } }
interface Apps { user: string; apps: { app_name: string; web: boolean }[] }

interface WalkEntry { walk_id: string; app_name: string; started: string; states: number; findings: Record<string, number> }
interface Step { action: string; selector?: string; label?: string; url?: string }
interface Omission { selector: string; reason: string; label?: string; url?: string }
interface State { state_id: string; parent_state_id: string | null; pattern: string; title: string; via: Step; screenshot?: string }

interface Walk {
  walk_id: string; app_name: string; started: string; duration: number; states: number;
  findings: Finding[]; map: State[]; skipped: Omission[]; unvisited: Omission[];
}

interface Finding {
  severity: string; category: string; message: string; selector: string | null; stack: string | null;
  start: string; trail: Step[] | null; occurrences: number; screenshot: string; frames?: Place[];
}

type WalkDiff = Record<"new" | "regressed" | "persisted" | "unreached" | "resolved", Finding[]>;
