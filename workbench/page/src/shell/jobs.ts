// Learning and solving, with progress and a way to cancel. The result opens as a new draft.
import type { Backend, News } from "../backend/backend";
import { answerOf } from "../backend/requests";
import type { Drafts } from "../drafts/drafts";
import { choice, onClick, tell } from "./dialogs";
import { byId } from "./dom";

interface Kind {
  dialog: string;
  doing: string;
  result: string;
}

interface Found {
  grammar: string;
  words: string;
}

const LEARN: Kind = { dialog: "learning", doing: "Learning", result: "learned" };
const SOLVE: Kind = { dialog: "solving", doing: "Solving", result: "solved" };

export function offerJobs(backend: Backend, drafts: Drafts): void {
  onClick("learn", () => runJob(LEARN, backend, drafts));
  onClick("solve", () => runJob(SOLVE, backend, drafts));
}

async function runJob(kind: Kind, backend: Backend, drafts: Drafts): Promise<void> {
  if (!byId("job").hidden) throw new Error("Wait for the work that is under way, or cancel it.");
  const { words } = drafts.current;
  if (!words.trim()) throw new Error("First paste or drop a table under Your words, or find one under Open.");
  if (!(await choice(kind.dialog))) return;

  const fields = byId(kind.dialog).querySelectorAll<HTMLInputElement>("[name]");
  const options = Object.fromEntries([...fields].map((field) => [field.name, field.value]));
  const [notes, stop] = [[] as string[], new AbortController()];
  const hear = (news: News) => {
    if ("note" in news) notes.push(news.note);
    else byId<HTMLProgressElement>("progress").value = news.progress;
  };
  showBar(kind, stop);
  try {
    const found = answerOf<Found>(await backend.run({ words, ...options }, hear, stop.signal));
    drafts.openUnsaved(kind.result, found.grammar, found.words);
    tell(notes.join("\n"));
  } catch (error) {
    if (!stop.signal.aborted) throw error;
  } finally {
    byId("job").hidden = true;
  }
}

function showBar(kind: Kind, stop: AbortController): void {
  byId("job-name").textContent = kind.doing;
  byId("progress").removeAttribute("value");
  byId("cancel").onclick = () => stop.abort();
  byId("job").hidden = false;
}
