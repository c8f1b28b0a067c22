// Opening things: the folder's files, the library's, the user's own, and links. None replaces work unasked.
import type { Ask, Opened } from "../backend/requests";
import { isEdited, SUFFIX, withLineFeeds } from "../drafts/draft";
import { type Drafts, EMPTY } from "../drafts/drafts";
import { toBase64 } from "./base64";
import { attempt, choice, confirmed, onClick, prompted } from "./dialogs";
import { byId, element } from "./dom";
import { isShared, shared } from "./sharing";

export class Opener {
  constructor(
    private readonly ask: Ask,
    private readonly drafts: Drafts,
  ) {
    const upload = byId<HTMLInputElement>("upload");
    onClick("open", () => this.browse());
    byId("open-new").onclick = this.closing(() => drafts.open(EMPTY));
    byId("open-link").onclick = this.closing(() => this.openPastedLink());
    byId("open-upload").onclick = () => upload.click();
    upload.onchange = this.closing(() => this.openOwn([...(upload.files ?? [])]).finally(() => (upload.value = "")));
    byId("filter").oninput = () => this.filter();
    byId("filter").onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      byId("opening").querySelector<HTMLElement>("li:not([hidden]) button")?.click();
    };
    addEventListener("hashchange", () => this.openAddress());
    this.acceptDrops();
  }

  /** The link is taken out of the address, so that a reload shows the user's edits and not the original. */
  async openAddress(): Promise<void> {
    const link = location.hash;
    if (!isShared(link)) return;
    await attempt(async () => this.drafts.open(await shared(link)));
    history.replaceState(null, "", location.pathname);
  }

  private async browse(): Promise<void> {
    choice("opening");
    const { files, library } = await this.ask("listing", {});
    const own = files.map((name) => this.item(name, "", () => this.ask("open_file", { name })));
    const bundled = Object.entries(library).map(([name, about]) =>
      this.item(name, about, () => this.ask("open_bundled", { name })),
    );
    byId("own").hidden = !own.length;
    byId("files").replaceChildren(...own);
    byId("library").replaceChildren(...bundled);
    this.filter();
  }

  private item(name: string, about: string, fetch: () => Promise<Opened>): HTMLElement {
    const onclick = this.closing(async () => this.drafts.open(await fetch()));
    const row = element("li", {}, element("button", { type: "button", onclick }, name));
    if (about || name.toLowerCase().endsWith(SUFFIX)) {
      row.append(element("span", {}, about));
    } else {
      const use = this.closing(async () => this.useWords(await fetch()));
      row.append(element("button", { type: "button", onclick: use }, "try with this grammar"));
    }
    return row;
  }

  private filter(): void {
    const wanted = byId<HTMLInputElement>("filter").value.toLowerCase();
    for (const row of byId("opening").querySelectorAll("li")) {
      row.hidden = !row.textContent?.toLowerCase().includes(wanted);
    }
  }

  private closing(action: () => unknown): () => void {
    return () => {
      byId<HTMLDialogElement>("opening").close();
      attempt(action);
    };
  }

  private async openPastedLink(): Promise<void> {
    const link = await prompted("Paste a shared link", "", "Open");
    if (link) this.drafts.open(await shared(link));
  }

  private acceptDrops(): void {
    const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");
    addEventListener("dragover", (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      document.body.classList.add("dropping");
    });
    addEventListener("dragleave", () => document.body.classList.remove("dropping"));
    addEventListener("drop", (event) => {
      document.body.classList.remove("dropping");
      if (!hasFiles(event)) return;
      event.preventDefault();
      attempt(() => this.openOwn([...(event.dataTransfer?.files ?? [])]));
    });
  }

  /** Grammars first, so that a table that comes with one is tried on it. */
  private async openOwn(files: File[]): Promise<void> {
    const all = await Promise.all(
      files.map(async (file) => {
        const base64 = toBase64(new Uint8Array(await file.arrayBuffer()));
        return this.ask("open_dropped", { name: file.name, base64 });
      }),
    );
    for (const grammar of all.filter((opened) => opened.grammar !== null)) this.drafts.open(grammar);
    for (const table of all.filter((opened) => opened.grammar === null)) await this.useWords(table);
  }

  private async useWords(table: Opened): Promise<void> {
    const [draft, words] = [this.drafts.current, withLineFeeds(table.words)];
    const isFree = !isEdited(draft, "words") || !draft.words.trim();
    if (isFree || (await confirmed("Replace your words?", `${table.name} would take their place.`, "Replace them"))) {
      this.drafts.change(draft, { words, kept: { ...draft.kept, words } });
    }
  }
}
