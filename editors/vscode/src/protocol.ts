/** The server's own messages, as docs/protocol.md describes them. */

import { NotificationType, RequestType } from "vscode-languageclient";
import type { Position, Range, TextEdit, WorkDoneProgressParams } from "vscode-languageclient";

export interface Candidate {
  regex: string;
  gist: string;
  /** How its matches differ from those of the first candidate. */
  difference?: string;
  /** The expected F1 of its matches, from 0 to 1. */
  confidence?: number;
  summary: string;
}

export interface Session {
  uri: string;
  candidates: Candidate[];
  chosen: number;
  question?: { range: Range; subject: string; context: string };
  insertsBelow: boolean;
  stop: "finished" | "steps" | "timeout" | "cancelled";
}

export interface Marks {
  ranges?: Range[];
  rejectRanges?: Range[];
}

export interface Mark {
  range: Range;
  text: string;
  wanted: boolean;
}

export interface Trial {
  uri: string;
  target: string;
  summary: string;
}

export interface RepairLabels extends Marks {
  unmarkRanges?: Range[];
}

export interface NumberedLine {
  line: number;
  text: string;
}

export interface Repair {
  regex: string;
  summary: string;
  gained: NumberedLine[];
  lost: NumberedLine[];
  edits: TextEdit[];
}

export interface RepairResult {
  uri: string;
  version: number;
  repairs: Repair[];
}

export interface Matches {
  version: number;
  matches: Range[];
  truncated: boolean;
  groups?: Range[][];
  examples: Range[];
  counterExamples: Range[];
}

export interface Table {
  text: string;
  rows: Position[];
  truncated: boolean;
  missedCount: number;
  /** The lines with no row that `text` lists below the rows. */
  missed: { textLine: number; range: Range }[];
}

export interface Kind {
  id: number;
  template: string;
  count: number;
  bar: string;
  /** The highest level of its lines. */
  level?: string;
  /** The times of its first and last line. */
  timeSpan?: string;
  hidden: boolean;
  examples: Range[];
}

export interface KindListing {
  sort?: "count" | "level" | "first" | "last";
  /** The level that a kind must reach. */
  level?: "info" | "warning" | "error" | undefined;
}

export interface KindLines {
  version: number;
  lines: number[];
  truncated: boolean;
}

export interface Hiding {
  action: "hide" | "show" | "only" | "showAll" | "undo";
  kind?: number;
}

export interface Hidden {
  version: number;
  stretches: [number, number][];
  summary: string;
  canUndo: boolean;
}

export interface Style {
  flavor?: string;
  short?: boolean;
  captures?: boolean;
}

export interface Rendered {
  text: string;
  group: number;
}

export interface Insertion {
  ranges?: Range[];
  source?: string;
  captures?: boolean;
}

interface Target {
  uri: string;
}

function request<Params, Result>(name: string): RequestType<Params, Result, void> {
  return new RequestType(`rexample/${name}`);
}

export const refine = request<Target & Marks & WorkDoneProgressParams, Session>("refine");
export const unmark = request<Target & Marks & WorkDoneProgressParams, Session | null>("unmark");
export const field = request<Target & { range: Range; name: string } & WorkDoneProgressParams, Session>("field");
export const table = request<Target & { csv?: boolean; refresh?: boolean }, Table>("table");
export const undo = request<Target, Session | null>("undo");
export const marks = request<Target, Mark[]>("marks");
export const startTrial = request<Target & { position: Position; target?: string }, Trial | null>("try");
export const trial = request<object, Trial | null>("trial");
export const repair = request<Target & RepairLabels & WorkDoneProgressParams, RepairResult>("repair");
export const session = request<Target, Session | null>("session");
export const choose = request<Target & { candidate: number }, Session | null>("choose");
export const clear = request<Target, null>("clear");
export const matches = request<Target & { range?: Range; limit?: number; orLast?: boolean }, Matches>("matches");
export const kinds = request<Target & KindListing & { refresh?: boolean } & WorkDoneProgressParams, Kind[]>("kinds");
export const kindLines = request<Target & { kind: number; range?: Range; limit?: number }, KindLines>("kindLines");
export const hide = request<Target & { change?: Hiding }, Hidden>("hide");
export const render = request<Partial<Target> & Style & { orLast?: boolean }, Rendered>("render");
/** A `TextDocumentEdit` without snippets. */
interface InsertionEdit {
  textDocument: Target & { version: number };
  edits: TextEdit[];
}

export const insert = request<Target & Insertion, InsertionEdit>("insert");

export interface Repeat extends Target {
  line: number;
  candidate?: number;
  skip?: Range[];
}

export interface Repeated {
  version: number;
  summary: string;
  label: string;
  edits: TextEdit[];
  candidates: { label: string; summary: string; count: number; isLiteral: boolean }[];
  notes: string[];
}

export const repeat = request<Repeat, Repeated>("repeat");

export interface SkippedFile extends Target {
  reason: string;
}

export interface WorkspaceRepeatResult {
  label: string;
  files: (Target & { lines: { line: number; text: string }[]; edits: TextEdit[] })[];
  skipped: SkippedFile[];
  warnings: string[];
}

export const repeatInWorkspace = request<Repeat & { roots: string[] }, WorkspaceRepeatResult>("repeatInWorkspace");

export const stop = new NotificationType<Partial<Target>>("rexample/stop");
export const didChangeSession = new NotificationType<Target & { session: Session | null }>("rexample/didChangeSession");
