// The open drafts, of which there is always at least one.
import type { Opened, Sent } from "../backend/requests";
import { tell } from "../shell/dialogs";
import { type Draft, isEdited, isWhole, newDraft, SUFFIX, titleOf } from "./draft";
import { Store } from "./store";

export const EMPTY: Opened = { name: `new${SUFFIX}`, grammar: "", words: "", version: null };
const NOT_KEPT = "This browser won’t keep your work. Save or download it before you leave.";

export class Drafts {
  current: Draft;
  /** The last time that files may have changed. At each new one, Python reads included files afresh. */
  visit = 0;
  private isKept = true;
  /** Drafts that nobody has touched, and that the store doesn't have yet. */
  private readonly unstored = new WeakSet<Draft>();
  private readonly listeners: (() => void)[] = [];

  private constructor(
    readonly all: Draft[],
    private readonly store: Store | null,
    start: Opened,
  ) {
    this.current = all.toSorted((one, other) => other.seen - one.seen)[0] ?? this.append(newDraft(start));
    store?.onWriteElsewhere((id, fields) => this.follow(id, fields));
    addEventListener("beforeunload", (event) => {
      if (!this.isKept) event.preventDefault();
    });
  }

  /** The drafts of earlier visits, with the one that was last in view; or else `start`. */
  static async restored(place: string, start: Opened): Promise<Drafts> {
    const store = await Store.open(place).catch(() => null);
    const all = ((await store?.all()) ?? []).sort((one, other) => one.opened - other.opened);
    return new Drafts(all, store, start);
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
    this.change(this.append(draft), {});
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
    const news = Object.entries(fields).filter(([name, value]) => draft[name as keyof Draft] !== value);
    Object.assign(draft, fields);
    if (this.all.includes(draft)) this.keep(draft.id, this.unstored.delete(draft) ? draft : Object.fromEntries(news));
    this.announce();
  }

  close(draft: Draft): void {
    this.keep(draft.id, null);
    this.follow(draft.id, null);
  }

  private append(draft: Draft): Draft {
    this.all.push(draft);
    this.unstored.add(draft);
    return draft;
  }

  /** Each window finds for itself which text was the last good one. */
  private follow(id: string, fields: Partial<Draft> | null): void {
    const index = this.all.findIndex((known) => known.id === id);
    const known = this.all[index];
    if (known && fields) Object.assign(known, fields, { good: known.good });
    else if (known) this.all.splice(index, 1);
    else if (fields && isWhole(fields)) this.all.push(fields);
    if (!this.all.length) this.append(newDraft(EMPTY));
    if (!this.all.includes(this.current)) this.current = this.all[Math.max(index - 1, 0)] as Draft;
    this.announce();
  }

  private async keep(id: string, fields: Partial<Draft> | null): Promise<void> {
    try {
      if (!this.store) throw new Error(NOT_KEPT);
      await this.store.write(id, fields);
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
