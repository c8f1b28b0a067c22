// The two editors: the grammar's, and the words'.
import { lintKeymap, openLintPanel } from "@codemirror/lint";
import { highlightSelectionMatches } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, placeholder } from "@codemirror/view";
import type { Ask } from "../backend/requests";
import type { Drafts } from "../drafts/drafts";
import { attempt, onClick } from "../shell/dialogs";
import { box } from "./box";
import { colouring } from "./colours";
import { grammarCompletion, hover, symbolCompletion } from "./hints";
import { rename, tidy } from "./rewriting";

const WORDS_TAB_SIZE = 16; // characters, so that the columns of a pasted table line up

export function grammarEditor(ask: Ask, drafts: Drafts, extras: Extension): EditorView {
  const renameByKey = () => {
    attempt(() => rename(view, ask, drafts));
    return true;
  };
  const view: EditorView = box(drafts, "grammar", "Grammar", [
    extras,
    colouring,
    hover(ask, drafts),
    grammarCompletion(ask, drafts),
    highlightActiveLine(),
    highlightSelectionMatches(),
    placeholder("Write a rule, such as   t -> d / V _ V"),
    keymap.of([{ key: "F2", run: renameByKey }, ...lintKeymap]),
    EditorState.languageData.of(() => [{ commentTokens: { line: "%" } }]),
    EditorView.lineWrapping,
  ]);
  onClick("rename", () => rename(view, ask, drafts));
  onClick("tidy", () => tidy(view, ask, drafts));
  onClick("problems", () => openLintPanel(view));
  return view;
}

export function wordsEditor(ask: Ask, drafts: Drafts): EditorView {
  return box(drafts, "words", "Your words", [
    symbolCompletion(ask),
    placeholder("Type a word on each line, or paste or drop a table.\nFor expected forms, start with:   stem, form"),
    EditorState.tabSize.of(WORDS_TAB_SIZE),
  ]);
}

/** Lines count from 1. */
export function showLine(view: EditorView, number: number): void {
  const line = view.state.doc.line(Math.min(number, view.state.doc.lines));
  const anchor = line.to - line.text.trimStart().length;
  view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
  view.focus();
}
