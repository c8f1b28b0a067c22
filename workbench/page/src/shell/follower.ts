// Keeps the colours, the problems and the results in step with the text. Typing never waits for it: one round of
// requests is under way at a time, and the next takes the text as it then stands.
import type { EditorView } from "@codemirror/view";
import type { Ask, Problem, Sent } from "../backend/requests";
import type { Draft } from "../drafts/draft";
import type { Drafts } from "../drafts/drafts";
import { linesInView, showColours } from "../editor/colours";
import { showLine } from "../editor/editors";
import { showProblems } from "../editor/problems";
import { Views } from "../views/views";
import { messageOf } from "./dialogs";
import { byId } from "./dom";
import { Pane } from "./pane";
import { settings } from "./settings";

const PAUSE = 350; // milliseconds without typing, after which slower questions are asked
const END_OF_EDIT = 1500; // milliseconds without typing, after which the next key starts a new edit

export class Follower {
  private readonly pane = new Pane((view) => this.showView(view));
  private readonly views: Views;
  private draft: Draft;
  private round: Promise<void> | null = null;
  private isBehind = false;
  private pause = 0;
  /** A lint can take seconds, so one is asked for at a time, of the text as it then stands. */
  private linting = Promise.resolve();
  private mistakes: Problem[] = [];
  private beforeHyphen: string | null = null;
  /** What the results in the pane are of. */
  private shown: Sent | null = null;
  /** The grammar before the last edit, and when that edit was last added to. */
  private edit: { before: string | null; time: number } = { before: null, time: 0 };
  /** The last question of each kind that was answered, so that none is asked twice. */
  private readonly answered = new Map<string, string>();

  constructor(
    private readonly ask: Ask,
    private readonly drafts: Drafts,
    private readonly editor: EditorView,
  ) {
    this.draft = drafts.current;
    this.views = new Views(byId("results"), {
      derivation: async (word) => (this.shown ? ask("derive", { word }, this.shown) : ""),
      undergoers: async (line) => (this.shown ? ask("undergoers", { line }, this.shown) : []),
      showLine: (line) => showLine(editor, line),
      showView: (view) => this.showView(view),
    });
    drafts.onChange(() => this.wake());
    this.showStart();
    this.wake();
  }

  /** Resolves when the results are those of the text. */
  wake(): Promise<void> {
    this.isBehind = true;
    clearTimeout(this.pause);
    this.round ??= this.catchUp();
    return this.round;
  }

  /** The grammar is being typed in. */
  noteTyping(): void {
    const isNew = performance.now() - this.edit.time > END_OF_EDIT && !this.mistakes.length;
    const before = isNew || this.edit.before === null ? this.draft.good : this.edit.before;
    this.edit = { before, time: performance.now() };
  }

  private showView(view: string): Promise<void> {
    this.pane.view = view;
    this.pane.markTab(view);
    return this.wake();
  }

  /** The page came with the first grammar's results. */
  private showStart(): void {
    const { start, reading, shown } = settings;
    if (settings.inBrowser) this.pane.setState("Starting Python. You can type already.");
    if (!shown || this.draft.grammar !== start.grammar || this.draft.words !== start.words) return;
    this.shown = { ...this.drafts.sent(), words: start.words };
    showColours(this.editor, reading.colours);
    this.pane.show(shown);
    this.views.refresh();
  }

  private async catchUp(): Promise<void> {
    await Promise.resolve(); // so that changes that are made together take one round
    while (this.isBehind) {
      this.isBehind = false;
      try {
        await this.follow();
      } catch (error) {
        this.pane.setState(this.staleness(messageOf(error)), true);
      }
    }
    this.round = null;
    this.pane.setBusy(false);
    this.pause = window.setTimeout(() => this.inPause().catch(() => {}), PAUSE); // the next round tells any failure
  }

  private async follow(): Promise<void> {
    if (this.draft !== this.drafts.current) this.turnTo(this.drafts.current);
    await this.read();
    if (this.draft !== this.drafts.current) return;
    await this.show();
    const [first] = this.mistakes;
    const reason = first ? `Line ${first.span.start.line + 1}: ${first.message}` : "";
    this.pane.setState(reason && this.staleness(reason), Boolean(reason));
  }

  private turnTo(draft: Draft): void {
    this.draft = draft;
    this.shown = null;
    this.mistakes = [];
    this.beforeHyphen = null;
    this.edit = { before: null, time: 0 };
    this.answered.clear();
    this.pane.clear();
    showProblems(this.editor, []);
  }

  private async read(): Promise<void> {
    const [draft, sent, text] = [this.draft, this.drafts.sent(), this.editor.state.doc];
    const [lines, cursor] = [linesInView(this.editor), this.editor.state.selection.main.head];
    const isAfterHyphen = text.sliceString(Math.max(cursor - 1, 0), cursor) === "-";
    await this.once("read", [sent, lines], async () => {
      const { colours, mistakes } = await this.ask("read", lines, sent);
      const wereMistakes = this.mistakes.length > 0;
      this.mistakes = mistakes;
      this.noteGood(draft, mistakes.length ? null : (sent.grammar ?? ""), isAfterHyphen);
      if (this.editor.state.doc !== text) return false;
      showColours(this.editor, colours);
      if (mistakes.length || wereMistakes) showProblems(this.editor, mistakes); // else the lint stays for now
      return true;
    });
  }

  /** `a -` is a prefix, and so is good. But if a mistake comes next, it was half an arrow. */
  private noteGood(draft: Draft, text: string | null, isAfterHyphen: boolean): void {
    const good = text ?? this.beforeHyphen ?? draft.good;
    this.beforeHyphen = text !== null && isAfterHyphen ? (this.beforeHyphen ?? draft.good) : null;
    if (good !== draft.good) this.drafts.change(draft, { good });
  }

  private async show(): Promise<void> {
    const { draft, pane } = this;
    if (draft.good === null) return;
    const sent = { ...this.drafts.sent(), grammar: draft.good, words: draft.words };
    await this.once("show", [sent, pane.view], async () => {
      pane.setBusy(true);
      const shown = await this.ask("show", { view: pane.view }, sent);
      if (draft !== this.drafts.current) return false;
      this.shown = sent;
      pane.show(shown);
      await this.views.refresh();
      return true;
    });
  }

  private async inPause(): Promise<void> {
    if (this.mistakes.length) return;
    const { state } = this.editor;
    this.views.pointAt(this.editor.hasFocus ? state.doc.lineAt(state.selection.main.head).number : null);
    await this.showChanges();
    this.linting = this.linting.then(() => this.lint()).catch(() => {});
  }

  private async lint(): Promise<void> {
    if (this.round || this.mistakes.length) return;
    const [sent, text] = [this.drafts.sent(), this.editor.state.doc];
    await this.once("lint", sent, async () => {
      const problems = await this.ask("lint", {}, sent);
      if (this.editor.state.doc !== text) return false;
      showProblems(this.editor, problems);
      return true;
    });
  }

  private async showChanges(): Promise<void> {
    const [shown, before] = [this.shown, this.edit.before];
    if (!shown || before === null) return;
    await this.once("changes", [shown, before], async () => {
      const html = await this.ask("changes", { before }, shown).catch(() => "");
      if (shown === this.shown) this.pane.showChanges(html);
      return shown === this.shown;
    });
  }

  /** `work` says whether its answer came in time to be used. */
  private async once(kind: string, question: unknown, work: () => Promise<boolean>): Promise<void> {
    const key = JSON.stringify(question);
    if (this.answered.get(kind) === key) return;
    this.answered.delete(kind);
    if (await work()) this.answered.set(kind, key);
  }

  private staleness(reason: string): string {
    return this.shown ? `${reason}\nThese results are stale.` : reason;
  }
}
