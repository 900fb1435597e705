// The page's own types, and the parts of the API's replies that it reads. /openapi.json has them whole.

type Child = Node | string | number | false | null | undefined | Child[];
type Attributes = Record<string, string | boolean | undefined | ((event: Event) => unknown)>;
type View = () => Promise<Child>;

interface HTMLElementTagNameMap { "walk-picture": HTMLElement }
interface Visit { id: string; pages: number; top: number; link?: string; linkTop?: number }

interface ListOf<T> {
  name: string; stateName: string; states: import("./page/words.js").Words; usualState?: string;
  row: (record: T) => Child; empty: Child;
}

interface Place { file: string; line: number; source?: string; message?: string }
interface Placed { app_name?: string; project?: string }
interface Purpose { finding_id?: string; is_upgrade?: boolean }
interface Standing extends Placed, Purpose { state: string; started: string }

interface App {
  app_name: string; web: boolean; dir?: string; git?: string; url?: string;
  missing?: boolean; last_run?: RunEntry; last_walk?: WalkEntry; last_command?: string; pending_reviews?: number;
}

interface RunEntry extends Standing { run: string; command: string; status: string; confidence: string | null; bugs: string[]; summary?: string }

interface Run extends Standing {
  run: string; command: string; status: string; stopReason: string; success: boolean; applied: boolean;
  confidence: string | null; review: string | null; diff: string; finalOutput: string;
  bugs: Bug[]; fixes: Attempt[]; cost: { commandRuns: number; trials: number; modelCalls: number };
  redactedDiff?: string; cause?: string; next?: string; draft?: string; needsPerson?: Place[];
  proof?: string[]; proof_gaps?: string[]; ruledOut?: string[]; steps?: string[]; remarks?: string[]; warning?: string;
  upgrades?: { name: string; from: string; to: string; status: string; why?: string }[];
  install?: string; holdBack?: string; pullRequest?: string;
  written_files?: string[]; review_status?: string; task_id?: string; correctable: boolean; resumable: boolean; resumed_as?: string;
  corrections?: { correction: string; run?: string; actions_taken?: string[] }[];
}

interface Bug { id: string; message: string; parent: string | null; state: string; diagnostics: number; suspects: Place[] | null }

interface Attempt {
  attempt: number; bug: string; strategy: string; rule?: string; result: string; duration: number; why?: string; tried?: string[];
  errorAnalysis: Place & { type: string; message: string };
  confidence?: string; evidence?: { witness?: Reason; against?: Reason[] };
  rival?: { diff: string; input?: string; chosen?: string; other?: string; test?: string };
}

interface Reason { kind: string; text: string }
interface Review extends Placed, Purpose { id: string; run: string; status: string; command: string; created: string; summary?: string; no_patch?: boolean }
interface Write { warning?: string }
interface Correction { correction_applied: boolean; questions: string[]; next?: string; warning?: string }

interface Task extends Placed {
  task_id: string; operation: string; status: string; created_at: string; run?: string; command?: string; progress?: string;
  result?: { walk_id?: string; after_walk_id?: string; verdict?: string; reasons?: { message: string }[]; detail?: string; note?: string };
  error?: { message: string; hint: string };
}

interface WalkEntry { walk_id: string; app_name: string; url: string; started: string; states: number; verdict?: string; findings: Record<string, number> }
interface Field { action: string; selector: string; label?: string; value: string }
interface Step { action: string; selector?: string; label?: string; page?: string; url?: string; hover?: string; fields?: Field[]; press?: string }
interface Omission { selector: string; reason: string; label?: string; url?: string }
interface State { state_id: string; parent_state_id: string | null; pattern: string; title: string; via: Step; screenshot?: string }

interface Walk {
  walk_id: string; app_name: string; url: string; started: string; duration: number; states: number;
  verdict?: string; gaps?: { message: string }[]; findings: Finding[]; map: State[]; skipped: Omission[]; unvisited: Omission[]; unconfirmed: string[] | null;
}

interface Finding {
  finding_id: string; state_id: string; severity: string; category: string; message: string; selector: string | null; stack: string | null;
  start: string; trail: Step[] | null; occurrences: number; screenshot: string; frames?: Place[];
}

interface FindingDetail {
  finding: Finding; walk_id: string; app_name: string; found_at: string; repairable: boolean;
  closure?: { resolution: string; notes: string; closed_at: string }; returned?: boolean;
  run?: string; apply_result?: { success: boolean; detail?: string }; later_walk_id?: string; outcome?: string;
}

type WalkDiff = Record<"new" | "regressed" | "persisted" | "unreached" | "resolved", Finding[]>;
