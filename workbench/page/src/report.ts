// The report's script: the views, with a host whose answers were worked out when the page was written.
import { find } from "./views/elements";
import { type Host, Views } from "./views/views";

interface Answers {
  keys: string[];
  derivations: string[]; // one for each key
  undergoers: Record<number, number[]>; // by line, indexes of keys
}

async function unpack(base64: string): Promise<Answers> {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

let unpacked: Promise<Answers> | undefined;

function answers(): Promise<Answers> {
  unpacked ??= unpack(find(document, "#answers").textContent);
  return unpacked;
}

const host: Host = {
  async derivation(word) {
    const { keys, derivations } = await answers();
    return derivations[keys.indexOf(word)] ?? "";
  },
  async undergoers(line) {
    const { keys, undergoers } = await answers();
    return (undergoers[line] ?? []).flatMap((index) => keys[index] ?? []);
  },
  showLine(line) {
    const rule = document.querySelector<HTMLElement>(`[data-rule="${line}"] button`);
    rule?.scrollIntoView({ block: "center" });
    rule?.focus();
    views.pointAt(line);
  },
  async showView(name) {
    document.getElementById(name)?.scrollIntoView();
  },
};

const views = new Views(find(document, "main"), host);
views.refresh();

// Only rules are typeset, so the line of a test or an entry has nowhere to lead.
for (const link of document.querySelectorAll<HTMLButtonElement>("#errors [data-line]")) {
  link.disabled = !document.querySelector(`[data-rule="${link.dataset.line}"]`);
}
