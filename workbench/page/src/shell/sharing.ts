// A draft as a link. It is all in the fragment, which a browser sends to no server.
import type { Opened } from "../backend/requests";
import type { Draft } from "../drafts/draft";
import { fromBase64, toBase64 } from "./base64";
import { choice } from "./dialogs";
import { byId } from "./dom";
import { settings } from "./settings";

const MARK = "#grammar=";
const LONG_LINK = 8000; // characters
const LARGEST = 20_000_000; // bytes, unpacked

export async function share({ name, grammar, words }: Draft): Promise<void> {
  const packed = new Blob([JSON.stringify({ name, grammar, words })])
    .stream()
    .pipeThrough(new CompressionStream("deflate"));
  const code = toBase64(new Uint8Array(await new Response(packed).arrayBuffer()));
  const fragment = MARK + code.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");

  const link = byId<HTMLInputElement>("link");
  const site = document.querySelector<HTMLInputElement>("#site");
  const update = () => {
    // A local page's own address holds its token, and must not be passed on.
    const address = settings.inBrowser ? location.origin + location.pathname : (site?.value.split("#")[0] ?? "");
    link.value = address + fragment;
  };
  if (site) site.oninput = update;
  update();
  link.onfocus = () => link.select();
  byId("link-note").textContent = warnings(grammar, fragment).join(" ");
  if (await choice("sharing")) await copy(link.value);
}

function warnings(grammar: string, fragment: string): string[] {
  const found = [];
  if (fragment.length > LONG_LINK) found.push("Some mail programs cut a link this long. The file is safer to send.");
  if (/^\s*include\b/m.test(grammar)) found.push("Your own files that it includes are not in the link.");
  return found;
}

async function copy(text: string): Promise<void> {
  if (!navigator.clipboard) throw new Error("This site may not use the clipboard. Select the link, and copy it.");
  await navigator.clipboard.writeText(text);
}

export function isShared(link: string): boolean {
  return link.includes(MARK);
}

export async function shared(link: string): Promise<Opened> {
  try {
    const code = link.slice(link.indexOf(MARK) + MARK.length);
    const packed = new Blob([fromBase64(code.replaceAll("-", "+").replaceAll("_", "/"))]).stream();
    const unpacked = packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(atMost(LARGEST));
    const { name, grammar, words } = await new Response(unpacked).json();
    if ([name, grammar, words].some((text) => typeof text !== "string")) throw new TypeError();
    return { name, grammar, words, version: null };
  } catch {
    throw new Error("This link holds no whole grammar. It may have been cut short on its way.");
  }
}

function atMost(bytes: number): TransformStream<Uint8Array, Uint8Array> {
  let seen = 0;
  return new TransformStream({
    transform(chunk, stream) {
      seen += chunk.length;
      if (seen > bytes) stream.error();
      else stream.enqueue(chunk);
    },
  });
}
