// The derivations that are open, each below the row of the word that opened it.
import { every } from "./elements";

interface Opened {
  view: string;
  word: string;
  occurrence: number; // which of the view's rows with that word
  html: string;
}

function viewOf(element: Element): string {
  return element.closest<HTMLElement>("[data-view]")?.dataset.view ?? "";
}

function rowOf(link: Element): Element {
  return link.closest("tr, .line") ?? link;
}

export class Derivations {
  private opened: Opened[] = [];
  private asked = 0; // counts the times, so that a late answer never replaces a newer one

  constructor(
    private readonly root: HTMLElement,
    private readonly derive: (word: string) => Promise<string>,
    private readonly afterDrawing: () => void,
  ) {}

  async toggle(link: HTMLElement): Promise<void> {
    const [view, word] = [viewOf(link), link.dataset.word ?? ""];
    const occurrence = this.rowsWith(view, word).indexOf(rowOf(link));
    const others = this.opened.filter((one) => one.view !== view || one.word !== word || one.occurrence !== occurrence);
    if (others.length < this.opened.length) {
      this.opened = others;
    } else {
      const opened = { view, word, occurrence, html: "" };
      this.opened.push(opened);
      opened.html = await this.derive(word);
    }
    this.draw();
  }

  /** Those in sight keep their old tables until the new ones come. */
  async renew(): Promise<void> {
    const asked = ++this.asked;
    const inSight = this.opened.filter(({ view, word }) => this.linksTo(view, word).length > 0);
    const tables = await Promise.all(inSight.map(({ word }) => this.derive(word)));
    if (asked !== this.asked || tables.every((table, index) => table === inSight[index]?.html)) return;
    inSight.forEach((opened, index) => {
      opened.html = tables[index] ?? "";
    });
    this.draw();
  }

  draw(): void {
    for (const old of every(this.root, "[data-view] .opened")) old.remove();
    for (const link of every(this.root, '[data-word][aria-expanded="true"]')) link.ariaExpanded = "false";
    for (const { view, word, occurrence, html } of this.opened.toReversed()) {
      const row = this.rowsWith(view, word)[occurrence];
      if (!row || !html) continue;
      for (const link of this.linksTo(view, word)) if (row.contains(link)) link.ariaExpanded = "true";
      insert(row, html);
    }
    this.afterDrawing();
  }

  private linksTo(view: string, word: string): HTMLElement[] {
    return every(this.root, `[data-view="${view}"] [data-word="${CSS.escape(word)}"]`);
  }

  private rowsWith(view: string, word: string): Element[] {
    return [...new Set(this.linksTo(view, word).map(rowOf))];
  }
}

function insert(row: Element, html: string): void {
  const leaf = document.createElement("div");
  leaf.className = "leaf";
  leaf.innerHTML = html; // from the templates, which escape the user's text
  if (row instanceof HTMLTableRowElement) {
    const below = document.createElement("tr");
    below.className = "opened";
    Object.assign(below.insertCell(), { colSpan: row.cells.length }).append(leaf);
    row.after(below);
  } else {
    leaf.classList.add("opened");
    row.append(leaf);
  }
}
