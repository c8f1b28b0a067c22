// What can be asked of Python. workbench/web/requests.py has the same list, and says where each is answered.
import type { Backend, Reply } from "./backend";

/** Counted from 0, in UTF-16 units. */
export interface Position {
  line: number;
  character: number;
}
export interface Span {
  start: Position;
  end: Position;
}
export interface Edit {
  span: Span;
  text: string;
}
export interface Colour {
  span: Span;
  kind: string;
}
export interface Problem {
  span: Span;
  message: string;
  severity: "error" | "warning" | "note";
}
export interface Reading {
  colours: Colour[];
  mistakes: Problem[];
}
export interface Shown {
  titles: Record<string, string>;
  view: string;
  html: string;
  failure: string;
}
export interface Opened {
  name: string;
  grammar: string | null;
  words: string;
  version: string | null;
}
export interface Completions {
  span: Span;
  items: { text: string; detail: string }[];
  ranked: boolean;
}
export interface Explanation {
  span: Span;
  paragraphs: { text: string; aligned: boolean }[];
}

/** The draft that a request is about. */
export interface Sent {
  name?: string;
  grammar?: string;
  words?: string;
  unsaved?: [name: string, text: string][];
  visit?: number;
}

interface Functions {
  read(given: { first: number; last: number }): Reading;
  show(given: { view: string }): Shown;
  derive(given: { word: string }): string;
  undergoers(given: { line: number }): string[];
  changes(given: { before: string }): string;
  lint(given: object): Problem[];
  explain(given: { at: Position }): Explanation | null;
  complete(given: { at: Position; asked: boolean }): Completions;
  tidy(given: object): Edit | null;
  old_name(given: { at: Position }): string;
  rename(given: { at: Position; name: string }): { edits: Edit[]; others: Record<string, string> };
  listing(given: object): { files: string[]; library: Record<string, string> };
  open_file(given: { name: string }): Opened;
  open_bundled(given: { name: string }): Opened;
  open_dropped(given: { name: string; base64: string }): Opened;
  version(given: { name: string }): string | null;
  included_versions(given: object): (string | null)[];
  save(given: { version: string | null }): string;
  download(given: { what: string }): string;
}

/** Rejects with Python's message if that is an error. */
export type Ask = <Name extends keyof Functions>(
  name: Name,
  given: Parameters<Functions[Name]>[0],
  draft?: Sent,
) => Promise<ReturnType<Functions[Name]>>;

export function asking(backend: Backend): Ask {
  return async (name, given, draft = {}) => answerOf(await backend.ask({ function: name, draft, ...given }));
}

export function answerOf<Answer>(reply: Reply): Answer {
  if ("error" in reply) throw new Error(reply.error);
  return reply.answer as Answer;
}
