// Python colours the lines in view. Until it answers, the old colours move with the text.
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Colour } from "../backend/requests";
import { rangeOf } from "./positions";

const recolour = StateEffect.define<DecorationSet>();

export const colouring = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { effects, changes }) => effects.find((effect) => effect.is(recolour))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

export function showColours(view: EditorView, colours: Colour[]): void {
  const marks = colours.flatMap(({ span, kind }) => {
    const { from, to } = rangeOf(view.state.doc, span);
    return from < to ? [Decoration.mark({ class: `token-${kind}` }).range(from, to)] : [];
  });
  view.dispatch({ effects: recolour.of(Decoration.set(marks, true)) });
}

export function linesInView({ state, viewport }: EditorView): { first: number; last: number } {
  return { first: state.doc.lineAt(viewport.from).number - 1, last: state.doc.lineAt(viewport.to).number - 1 };
}
