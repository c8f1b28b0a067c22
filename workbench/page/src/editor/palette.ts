// The IPA palette, which types into whichever editor was last in use.
import type { EditorView } from "@codemirror/view";
import { byId, rove } from "../shell/dom";

export function offerPalette(first: EditorView, ...others: EditorView[]): void {
  const palette = byId("palette");
  let target = first;
  for (const view of [first, ...others]) view.contentDOM.addEventListener("focus", () => (target = view));

  byId("ipa").onclick = () => {
    palette.hidden = !palette.hidden;
    byId("ipa").ariaExpanded = String(!palette.hidden);
  };
  palette.onmousedown = byId("ipa").onmousedown = (event) => event.preventDefault(); // the cursor stays where it is
  palette.onclick = (event) => {
    if (!(event.target instanceof HTMLButtonElement)) return;
    target.dispatch(target.state.replaceSelection(event.target.value), { scrollIntoView: true });
  };
  rove(palette);
}
