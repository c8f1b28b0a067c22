// Brings the views' HTML to life, in the workbench and in the report.
import { Derivations } from "./derivations";
import { every } from "./elements";
import { SegmentChoice } from "./features";
import { chooseNearest, chooseNext, pickArrows } from "./figures";
import { moveInGrid, setStop } from "./grid";
import { Choices, drawnItems, List } from "./lists";
import { wordItems } from "./words";

export interface Host {
  derivation(word: string): Promise<string>;
  undergoers(line: number): Promise<string[]>;
  showLine(line: number): void;
  showView(name: string): Promise<void>;
}

const WORDS = "words"; // the name of that view, and of its list

export class Views {
  private readonly derivations: Derivations;
  private readonly segments: SegmentChoice;
  private readonly choices = new Map<string, Choices>(); // by the name of the list
  private readonly unfolded = new Set<string>();
  private lists: List[] = [];
  private line: number | null = null; // that is pointed at
  private undergoers = new Set<string>(); // of the rule on that line
  private pointings = 0; // so that a late answer never replaces a newer one

  constructor(
    private readonly root: HTMLElement,
    private readonly host: Host,
  ) {
    const derive = (word: string) => host.derivation(word);
    this.derivations = new Derivations(root, derive, () => this.drawPointing());
    this.segments = new SegmentChoice(root);
    this.listen();
  }

  /** Call it as soon as new HTML is under the root: all but the host's answers is drawn before it first yields. */
  async refresh(): Promise<void> {
    const known = new Map(this.lists.map((list) => [list.element, list]));
    this.lists = every(this.root, "[data-list]").map((element) => known.get(element) ?? this.listIn(element));
    for (const list of this.lists) if (!known.has(list.element)) list.draw();
    this.fold();
    this.segments.draw();
    this.derivations.draw();
    await Promise.all([this.derivations.renew(), this.renewFilter(), this.renewUndergoers()]);
  }

  pointAt(line: number | null): void {
    if (line === this.line) return;
    this.line = line;
    this.undergoers = new Set();
    this.drawPointing();
    this.renewUndergoers();
  }

  private listen(): void {
    this.on("click", "[data-word]", (link) => this.derivations.toggle(link));
    this.on("click", "[data-line]", (link) => this.host.showLine(Number(link.dataset.line)));
    this.on("click", "[data-undergoers]", (link) => this.showUndergoers(link));
    this.on("click", "[data-segment]", (button) => this.segments.toggle(button.dataset.segment ?? ""));
    this.on("click", ".choice .clear", () => this.segments.clear());
    this.on("click", "[data-fold] > summary", ({ parentElement }) => {
      const name = parentElement?.dataset.fold ?? "";
      if (!this.unfolded.delete(name)) this.unfolded.add(name);
    });
    this.on<"pointermove", SVGSVGElement>("pointermove", ".plot > svg", chooseNearest);
    this.on<"pointerdown", SVGSVGElement>("pointerdown", ".plot > svg", chooseNearest);
    this.on("keydown", ".plot > svg", chooseNext);
    this.on("keydown", ".output", moveInGrid);
    this.on("focusin", ".output", (form) => setStop(this.root, form));
    for (const type of ["pointerover", "focusin"] as const)
      this.on(type, "[data-end]", (rule) => pickArrows(this.root, rule));
    for (const type of ["pointerout", "focusout"] as const)
      this.on(type, "[data-end]", () => pickArrows(this.root, null));
    window.addEventListener("beforeprint", () => {
      for (const list of this.lists) list.draw(Number.POSITIVE_INFINITY);
      for (const details of every<HTMLDetailsElement>(this.root, "[data-fold]")) details.open = true;
    });
    window.addEventListener("afterprint", () => {
      for (const list of this.lists) list.draw();
      this.fold();
    });
  }

  private on<T extends keyof HTMLElementEventMap, E extends Element = HTMLElement>(
    type: T,
    selector: string,
    handle: (element: E, event: HTMLElementEventMap[T]) => void,
  ): void {
    this.root.addEventListener(type, (event) => {
      const element = event.target instanceof Element && event.target.closest<E>(`[data-view] ${selector}`);
      if (element) handle(element, event);
    });
  }

  private listIn(element: HTMLElement): List {
    const name = element.dataset.list ?? "";
    const choices = this.choices.get(name) ?? new Choices();
    this.choices.set(name, choices);
    const items = name === WORDS ? wordItems(element) : drawnItems(element);
    return new List(element, items, choices, () => this.derivations.draw());
  }

  private get words(): List | undefined {
    return this.lists.find((list) => list.element.dataset.list === WORDS);
  }

  private fold(): void {
    for (const details of every<HTMLDetailsElement>(this.root, "[data-fold]")) {
      details.open = this.unfolded.has(details.dataset.fold ?? "");
    }
  }

  private async showUndergoers(link: HTMLElement): Promise<void> {
    const line = Number(link.dataset.undergoers);
    const words = new Set(await this.host.undergoers(line));
    await this.host.showView(WORDS);
    this.words?.choose({ ...new Choices(), rule: { line, label: link.dataset.label ?? "", words } });
    this.words?.element.querySelector<HTMLElement>(".filter")?.focus({ preventScroll: true });
  }

  private async renewFilter(): Promise<void> {
    const rule = this.words?.choices.rule;
    if (!rule) return;
    rule.words = new Set(await this.host.undergoers(rule.line));
    this.words?.draw();
  }

  private async renewUndergoers(): Promise<void> {
    const pointing = ++this.pointings;
    if (this.line === null || !this.words) return;
    const words = await this.host.undergoers(this.line);
    if (pointing !== this.pointings) return;
    this.undergoers = new Set(words);
    this.drawPointing();
  }

  private drawPointing(): void {
    for (const old of every(this.root, "[data-view] .pointed")) old.classList.remove("pointed");
    if (this.line === null) return;
    const forms = every(this.root, ".output").filter((form) => this.undergoers.has(form.dataset.word ?? ""));
    const rules = every(this.root, `[data-view] [data-line="${this.line}"]`);
    for (const element of [...forms, ...rules]) element.classList.add("pointed");
  }
}
