// Saving to the folder, and noticing what other programs do there.
import type { Ask } from "../backend/requests";
import { type Draft, isEdited, SUFFIX, titleOf, withLineFeeds } from "../drafts/draft";
import type { Drafts } from "../drafts/drafts";
import { onClick, prompted, tell } from "./dialogs";
import { byId } from "./dom";

export class Saver {
  private readonly conflicts = new WeakSet<Draft>();
  /** One thing at a time, or a check could take our own save for another program's. */
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly ask: Ask,
    private readonly drafts: Drafts,
  ) {
    drafts.onChange(() => this.showConflict());
    onClick("keep-mine", () => this.inTurn(() => this.settle(drafts.current, "mine")));
    onClick("take-theirs", () => this.inTurn(() => this.settle(drafts.current, "theirs")));
  }

  async save(): Promise<void> {
    const draft = this.drafts.current;
    await this.inTurn(() => this.compare(draft));
    if (this.conflicts.has(draft)) return tell("Not saved. First choose between your text and the file’s.");
    const name = draft.version ? draft.name : await prompted("Save as", draft.name, "Save");
    if (name) await this.inTurn(() => this.write(draft, name.toLowerCase().endsWith(SUFFIX) ? name : name + SUFFIX));
  }

  /** A failure here is not news: the results say when Python can't be reached. */
  check(): Promise<void> {
    return this.inTurn(() => this.compare(this.drafts.current)).catch(() => {});
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const turn = this.queue.then(work);
    this.queue = turn.catch(() => {});
    return turn;
  }

  private async write(draft: Draft, name: string): Promise<void> {
    const { grammar } = draft;
    const version = await this.ask("save", { version: draft.version }, { name, grammar });
    this.drafts.visit = Date.now();
    this.drafts.change(draft, { name, version, kept: { ...draft.kept, grammar } });
  }

  /** A draft without changes follows its file. One whose file is gone becomes unsaved. */
  private async compare(draft: Draft): Promise<void> {
    if (!draft.version) return;
    const version = await this.ask("version", { name: draft.name });
    if (version === draft.version) {
      this.conflicts.delete(draft);
    } else if (version === null) {
      this.conflicts.delete(draft);
      this.drafts.change(draft, { version, kept: { ...draft.kept, grammar: "" } });
    } else {
      const file = await this.fileOf(draft);
      if (isEdited(draft) && draft.grammar !== file.grammar) this.conflicts.add(draft);
      else this.adopt(draft, file, file.grammar);
    }
    this.showConflict();
  }

  private async settle(draft: Draft, winner: "mine" | "theirs"): Promise<void> {
    const file = await this.fileOf(draft);
    const [kept, aside] = winner === "mine" ? [draft.grammar, file.grammar] : [file.grammar, draft.grammar];
    this.drafts.openUnsaved(`${titleOf(draft.name)}-${winner === "mine" ? "file" : "mine"}`, aside, draft.words);
    this.adopt(draft, file, kept);
    this.drafts.select(draft);
  }

  private async fileOf(draft: Draft): Promise<{ grammar: string; version: string | null }> {
    const { grammar, version } = await this.ask("open_file", { name: draft.name });
    return { grammar: withLineFeeds(grammar ?? ""), version };
  }

  private adopt(draft: Draft, file: { grammar: string; version: string | null }, grammar: string): void {
    this.conflicts.delete(draft);
    this.drafts.change(draft, { grammar, version: file.version, kept: { ...draft.kept, grammar: file.grammar } });
  }

  private showConflict(): void {
    byId("conflict").hidden = !this.conflicts.has(this.drafts.current);
  }
}
