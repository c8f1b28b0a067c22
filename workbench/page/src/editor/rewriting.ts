// Renaming and tidying.
import type { EditorView } from "@codemirror/view";
import type { Ask } from "../backend/requests";
import { withLineFeeds } from "../drafts/draft";
import type { Drafts } from "../drafts/drafts";
import { prompted, tell } from "../shell/dialogs";
import { changeOf, positionOf } from "./positions";

export async function rename(view: EditorView, ask: Ask, drafts: Drafts): Promise<void> {
  const [text, sent] = [view.state.doc, drafts.sent()];
  const at = positionOf(text, view.state.selection.main.head);
  const old = await ask("old_name", { at }, sent);
  const name = await prompted(`Rename ${old}`, old, "Rename");
  if (!name) return;
  const { edits, others } = await ask("rename", { at, name }, sent);
  const files = await Promise.all(Object.keys(others).map((file) => ask("open_file", { name: file })));
  if (view.state.doc !== text) throw new Error("The grammar changed in the meantime, so nothing was renamed.");

  view.dispatch({ changes: edits.map((edit) => changeOf(text, edit)) });
  view.focus();
  for (const file of files) drafts.change(drafts.add(file), { grammar: withLineFeeds(others[file.name] ?? "") });
  if (files.length) tell(`Also renamed in ${Object.keys(others).join(", ")}: open in a tab, and not yet saved.`);
}

export async function tidy(view: EditorView, ask: Ask, drafts: Drafts): Promise<void> {
  const draft = drafts.current;
  const text = view.state.doc;
  const edit = await ask("tidy", {}, drafts.sent());
  if (edit && view.state.doc === text) drafts.change(draft, { grammar: edit.text }); // it replaces the whole
}
