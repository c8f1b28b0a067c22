import type { Opened } from "../backend/requests";

export interface Texts {
  grammar: string;
  words: string;
}

/** A grammar that is open, with the words that it is tried on. */
export interface Draft extends Texts {
  id: string;
  name: string;
  kept: Texts; // as they were last opened or saved
  good: string | null; // the last grammar that had no mistake
  version: string | null; // of its file in the folder, if it has one
  opened: number; // times, in milliseconds
  seen: number;
}

export const SUFFIX = ".rules";

export function newDraft({ name, grammar, words, version }: Opened): Draft {
  const texts = { grammar: withLineFeeds(grammar ?? ""), words: withLineFeeds(words) };
  const [id, now] = [crypto.getRandomValues(new Uint32Array(2)).join("-"), Date.now()];
  return { id, name, ...texts, kept: texts, good: null, version, opened: now, seen: now };
}

/** A change may outlast its draft, if another window closes that at the same moment. */
export function isWhole(fields: Partial<Draft>): fields is Draft {
  return "id" in fields;
}

/** As the editor holds a text. Python saves it with the file's own line ends. */
export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

export function isEdited(draft: Draft, text: keyof Texts = "grammar"): boolean {
  return draft[text] !== draft.kept[text];
}

/** A file's name without its folder and ending. */
export function titleOf(name: string): string {
  return name.replace(/^.*\/|\.\w+$/g, "");
}
