// The open drafts, of which there is always at least one.
import type { Opened, Sent } from "../backend/requests";
import { tell } from "../shell/dialogs";
import { type Draft, isEdited, newDraft, SUFFIX, titleOf } from "./draft";
import { Store } from "./store";

export const EMPTY: Opened = { name: `new${SUFFIX}`, grammar: "", words: "", version: null };
const NOT_KEPT = "This browser won’t keep your work. Save or download it before you leave.";

export class Drafts {
  current: Draft;
  /** Raised when files may have changed, so that Python reads included ones afresh. */
  visit = 0;
  private isKept = true;
  private readonly listeners: (() => void)[] = [];

  private constructor(
    readonly all: Draft[],
    private readonly store: Store | null,
    first: Draft,
  ) {
    this.current = first;
    store?.onWriteElsewhere((id, draft) => this.follow(id, draft));
    addEventListener("beforeunload", (event) => {
      if (!this.isKept) event.preventDefault();
    });
  }

  /** The drafts of earlier visits, with the one that was last in view; or else `start`. */
  static async restored(place: string, start: Opened): Promise<Drafts> {
    const store = await Store.open(place).catch(() => null);
    const all = ((await store?.all()) ?? []).sort((one, other) => one.opened - other.opened);
    const last = all.toSorted((one, other) => other.seen - one.seen)[0] ?? newDraft(start);
    return new Drafts(all.length ? all : [last], store, last);
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  sent(draft: Draft = this.current): Sent {
    const others = this.all.filter((other) => other !== draft && other.version && isEdited(other));
    const unsaved = others.map((other): [string, string] => [other.name, other.grammar]);
    return { name: draft.name, grammar: draft.grammar, unsaved, visit: this.visit };
  }

  ofFile(name: string): Draft | undefined {
    return this.all.find((draft) => draft.version && draft.name === name);
  }

  /** A file that is open already, or an untouched copy of the same text, is not opened twice. */
  add(opened: Opened): Draft {
    const draft = newDraft(opened);
    const isSame = (other: Draft) => !other.version && other.grammar === draft.grammar && other.words === draft.words;
    const known = opened.version ? this.ofFile(opened.name) : this.all.find(isSame);
    if (known) return known;
    if (!opened.version) draft.name = this.freeName(opened.name);
    this.all.push(draft);
    this.change(draft, {});
    return draft;
  }

  open(opened: Opened): Draft {
    return this.select(this.add(opened));
  }

  /** Open a text that exists nowhere else, and so counts as unsaved. */
  openUnsaved(name: string, grammar: string, words: string): Draft {
    const draft = this.open({ name, grammar, words, version: null });
    this.change(draft, { kept: { grammar: "", words } });
    return draft;
  }

  select(draft: Draft): Draft {
    this.current = draft;
    this.change(draft, { seen: Date.now() });
    return draft;
  }

  change(draft: Draft, fields: Partial<Draft>): void {
    Object.assign(draft, fields);
    if (this.all.includes(draft)) this.keep(draft.id, draft);
    this.announce();
  }

  close(draft: Draft): void {
    this.keep(draft.id, null);
    this.follow(draft.id, null);
  }

  private follow(id: string, draft: Draft | null): void {
    const index = this.all.findIndex((known) => known.id === id);
    const known = this.all[index];
    if (known && draft) Object.assign(known, draft);
    else if (draft) this.all.push(draft);
    else if (known) this.all.splice(index, 1);
    if (!this.all.length) this.all.push(newDraft(EMPTY));
    if (!this.all.includes(this.current)) this.current = this.all[Math.max(index - 1, 0)] as Draft;
    this.announce();
  }

  private async keep(id: string, draft: Draft | null): Promise<void> {
    try {
      if (!this.store) throw new Error(NOT_KEPT);
      await this.store.write(id, draft);
    } catch {
      if (this.isKept) tell(NOT_KEPT);
      this.isKept = false;
    }
  }

  private announce(): void {
    for (const listener of this.listeners) listener();
  }

  private freeName(wanted: string): string {
    for (let number = 1; ; number++) {
      const name = titleOf(wanted) + (number > 1 ? `-${number}` : "") + SUFFIX;
      if (this.all.every((draft) => draft.name !== name)) return name;
    }
  }
}
