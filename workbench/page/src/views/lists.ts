// A long table, of which only some rows are in the page at a time.
import { every, find } from "./elements";
import { setStop } from "./grid";
import { fold, matching } from "./search";

const FIRST_ROWS = 50;
const FURTHER_ROWS = 200;

export interface Item {
  texts(): string[]; // what a search looks in
  row(): HTMLElement;
  heading?(): HTMLElement; // of its group
  group?: string;
  isWrong?: boolean;
  keys?: string[]; // of its words
}

/** What the reader has chosen, which outlasts the list's elements. */
export class Choices {
  query = "";
  size = FIRST_ROWS;
  onlyWrong = false;
  rule: { line: number; label: string; words: Set<string> } | null = null; // only the words that it changes pass
}

/** The rows that a template has drawn. */
export function drawnItems(element: HTMLElement): Item[] {
  return every<HTMLTableRowElement>(element, "tbody > tr").map((row) => ({
    texts: () => [...row.cells].map((cell) => cell.textContent),
    row: () => row,
  }));
}

export class List {
  private readonly folded = new Map<Item, string[]>();

  constructor(
    readonly element: HTMLElement,
    private readonly items: Item[],
    readonly choices: Choices,
    private readonly afterDrawing: () => void,
  ) {
    const search = find<HTMLInputElement>(element, "input");
    search.value = choices.query;
    search.addEventListener("input", () => this.choose({ query: search.value, size: FIRST_ROWS }));
    const onClick = (selector: string, chosen: () => Partial<Choices>) =>
      element.querySelector(selector)?.addEventListener("click", () => this.choose(chosen()));
    onClick(".only-wrong", () => ({ onlyWrong: !choices.onlyWrong }));
    onClick(".filter", () => ({ rule: null }));
    element.querySelector(".filter")?.addEventListener("click", () => this.focusRow(0));
    find(element, ".more").addEventListener("click", () => {
      const shown = choices.size;
      this.choose({ size: shown + FURTHER_ROWS });
      this.focusRow(shown);
    });
    if (!element.querySelector(".only-wrong")) choices.onlyWrong = false;
    if (choices.query) find(element, ".controls").hidden = false;
  }

  choose(chosen: Partial<Choices>): void {
    Object.assign(this.choices, chosen);
    this.draw();
  }

  draw(size = this.choices.size): void {
    const passing = this.passing();
    const hasGroups = !this.choices.query && this.items[0]?.group !== this.items.at(-1)?.group;
    const rows = passing.slice(0, size).flatMap((item, index) => {
      const opensGroup = hasGroups && item.group !== passing[index - 1]?.group;
      return opensGroup && item.heading ? [item.heading(), item.row()] : [item.row()];
    });
    const body = find(this.element, "tbody");
    body.replaceChildren();
    for (const row of rows) body.append(row);
    setStop(body);
    this.drawControls(passing.length, size);
    this.afterDrawing();
  }

  /** The button that was pressed has gone, or moved far down. */
  private focusRow(index: number): void {
    every(this.element, "tbody > tr:not(.group, .opened, .opened *)")[index]?.querySelector("button")?.focus();
  }

  private passing(): Item[] {
    const { query, onlyWrong, rule } = this.choices;
    const items = this.items.filter(
      (item) => (!onlyWrong || item.isWrong) && (!rule || item.keys?.some((key) => rule.words.has(key))),
    );
    return query ? matching(items, query, (item) => this.fields(item)) : items;
  }

  private fields(item: Item): string[] {
    const fields = this.folded.get(item) ?? item.texts().map(fold);
    this.folded.set(item, fields);
    return fields;
  }

  private drawControls(passing: number, size: number): void {
    const { query, onlyWrong, rule } = this.choices;
    const total = this.items.length;
    const [some, all] = [passing, total].map((count) => count.toLocaleString("en"));
    find<HTMLInputElement>(this.element, "input").value = query;
    find(this.element, ".count").textContent =
      passing < total ? `${some} of ${all}` : size < total ? `${all} rows` : "";
    find(this.element, ".more").hidden = passing <= size;
    this.element.querySelector(".only-wrong")?.setAttribute("aria-pressed", String(onlyWrong));
    for (const filter of every(this.element, ".filter")) {
      filter.hidden = !rule;
      find(filter, "bdi").textContent = rule?.label ?? "";
    }
  }
}
