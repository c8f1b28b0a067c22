// An editor that shows one of the current draft's texts, and keeps each draft's own cursor and undo history.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import type { Draft, Texts } from "../drafts/draft";
import type { Drafts } from "../drafts/drafts";
import { byId } from "../shell/dom";

export function box(drafts: Drafts, text: keyof Texts, label: string, extras: Extension): EditorView {
  const states = new WeakMap<Draft, EditorState>();
  let [shown, held] = [drafts.current, drafts.current[text]];

  const extensions = [
    extras,
    lineNumbers(),
    history(),
    highlightSpecialChars(),
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
    EditorView.contentAttributes.of({ "aria-label": label }),
    EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }), // the page opens it
    EditorView.updateListener.of((update) => {
      if (!update.docChanged) return;
      held = update.state.doc.toString();
      if (held !== shown[text]) drafts.change(shown, { [text]: held });
    }),
  ];
  const view = new EditorView({ parent: byId(text), doc: held, extensions });

  drafts.onChange(() => {
    if (drafts.current !== shown) {
      states.set(shown, view.state);
      shown = drafts.current;
      view.setState(states.get(shown) ?? EditorState.create({ doc: shown[text], extensions }));
      view.dispatch({ scrollIntoView: true });
      held = view.state.doc.toString();
    }
    if (held !== shown[text]) replaceText(view, held, shown[text]);
  });
  return view;
}

/** Only the part that differs is replaced, so that the cursor stays, and it can be undone. */
function replaceText(view: EditorView, old: string, text: string): void {
  const shorter = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === text[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  view.dispatch({ changes: { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) } });
}
