import type { Ask } from "../backend/requests";
import { SUFFIX, titleOf } from "../drafts/draft";
import type { Drafts } from "../drafts/drafts";
import { fromBase64 } from "./base64";
import { element } from "./dom";

const ENDINGS: Record<string, string> = {
  grammar: SUFFIX,
  words: ".txt", // so that it opens with its grammar
  xlsx: "-forms.xlsx",
  csv: "-forms.csv",
  tsv: "-forms.tsv",
  report: "-report.html",
  latex: ".tex",
  word: "-tables.html",
  foma: ".foma",
};
const LIFETIME = 60_000; // milliseconds in which the browser may fetch a download

export async function download(what: string, ask: Ask, drafts: Drafts): Promise<void> {
  const draft = drafts.current;
  const name = titleOf(draft.name) + ENDINGS[what];
  if (what === "grammar" || what === "words") {
    offer(name, draft[what]);
  } else {
    offer(name, fromBase64(await ask("download", { what }, { ...drafts.sent(), words: draft.words })));
  }
}

function offer(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), LIFETIME);
}
