// Hover and completion.
import { acceptCompletion, autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { hoverTooltip, keymap } from "@codemirror/view";
import type { Ask, Completions } from "../backend/requests";
import type { Drafts } from "../drafts/drafts";
import { element } from "../shell/dom";
import { positionOf, rangeOf } from "./positions";

const SYMBOL_NAME = /\\\S*$/;

export function hover(ask: Ask, drafts: Drafts): Extension {
  return hoverTooltip(
    async ({ state }, offset) => {
      const found = await ask("explain", { at: positionOf(state.doc, offset) }, drafts.sent()).catch(() => null);
      if (!found) return null;
      const { from, to } = rangeOf(state.doc, found.span);
      const paragraphs = found.paragraphs.map(({ text, aligned }) => element(aligned ? "pre" : "p", {}, text));
      return {
        pos: from,
        end: to,
        create: () => ({ dom: element("div", { className: "explanation" }, ...paragraphs) }),
      };
    },
    { hideOnChange: true },
  );
}

export function grammarCompletion(ask: Ask, drafts: Drafts): Extension {
  return completion(({ state, pos, explicit }) =>
    ask("complete", { at: positionOf(state.doc, pos), asked: explicit }, drafts.sent()),
  );
}

/** Of IPA symbols alone. */
export function symbolCompletion(ask: Ask): Extension {
  return completion(async (context) => {
    const typed = context.matchBefore(SYMBOL_NAME);
    if (!typed) return null;
    const at = { line: 0, character: typed.text.length };
    const found = await ask("complete", { at, asked: false }, { grammar: typed.text });
    const text = context.state.doc;
    return { ...found, span: { start: positionOf(text, typed.from), end: positionOf(text, typed.to) } };
  });
}

function completion(find: (context: CompletionContext) => Promise<Completions | null>): Extension {
  const source = async (context: CompletionContext) => {
    const found = await find(context).catch(() => null);
    if (!found) return null;
    const range = rangeOf(context.state.doc, found.span);
    const typed = context.state.sliceDoc(range.from, range.to);
    if (!context.explicit && found.items.some(({ text }) => text === typed)) return null; // Enter must end the line
    const options = found.items.map(({ text, detail }) => ({ label: text, detail }));
    return { ...range, options, filter: !found.ranked, commitCharacters: SYMBOL_NAME.test(typed) ? [" "] : [] };
  };
  return [
    autocompletion({ override: [source], icons: false, interactionDelay: 0, activateOnTypingDelay: 30 }),
    keymap.of([{ key: "Tab", run: acceptCompletion }]),
  ];
}
