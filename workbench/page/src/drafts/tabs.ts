// A tab for each open draft.
import { confirmed } from "../shell/dialogs";
import { byId, element } from "../shell/dom";
import { type Draft, isEdited } from "./draft";
import type { Drafts } from "./drafts";

export function showTabs(drafts: Drafts): void {
  let drawn = "";
  const draw = () => {
    const state = JSON.stringify([drafts.current.id, drafts.all.map((draft) => [draft.id, label(draft)])]);
    if (state === drawn) return;
    drawn = state;
    byId("drafts").replaceChildren(...drafts.all.map((draft) => tab(drafts, draft)));
    byId("drafts").querySelector("[aria-current=true]")?.parentElement?.scrollIntoView({ block: "nearest" });
    document.title = `${label(drafts.current)} · wugsmith`;
  };
  drafts.onChange(draw);
  draw();
}

function label(draft: Draft): string {
  return isEdited(draft) ? `${draft.name} •` : draft.name;
}

function tab(drafts: Drafts, draft: Draft): HTMLElement {
  const name = element("button", { ariaCurrent: String(draft === drafts.current) }, label(draft));
  name.title = isEdited(draft) ? "Its changes are kept only in this browser" : "";
  name.onclick = () => drafts.select(draft);
  const cross = element("button", { className: "close", ariaLabel: `Close ${draft.name}` }, "×");
  cross.onclick = () => close(drafts, draft);
  return element("div", {}, name, cross);
}

async function close(drafts: Drafts, draft: Draft): Promise<void> {
  const lost = (["grammar", "words"] as const).filter((text) => isEdited(draft, text));
  const warning = `Your changes to its ${lost.join(" and ")} will be lost, unless you have downloaded them.`;
  if (!lost.length || (await confirmed(`Close ${draft.name}?`, warning, "Discard them"))) drafts.close(draft);
}
