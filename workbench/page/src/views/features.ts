// What the segments chosen in the chart share, from the feature values that the chart gives each.
import { every } from "./elements";

interface Segment {
  button: HTMLElement;
  text: string;
  terms: string[]; // such as "+voice", the most familiar first
}

export class SegmentChoice {
  private readonly chosen = new Set<string>();

  constructor(private readonly root: HTMLElement) {}

  toggle(segment: string): void {
    if (!this.chosen.delete(segment)) this.chosen.add(segment);
    this.draw();
  }

  clear(): void {
    this.chosen.clear();
    this.root.querySelector<HTMLElement>("[data-segment]")?.focus({ preventScroll: true }); // for the button goes
    this.draw();
  }

  draw(): void {
    const segments = every(this.root, "[data-segment]").map(segmentOf);
    const chosen = segments.filter(({ text }) => this.chosen.has(text));
    const shared = chosen[0]?.terms.filter((term) => chosen.every(({ terms }) => terms.includes(term))) ?? [];
    const others = chosen.length ? having(segments, shared).filter((segment) => !chosen.includes(segment)) : [];
    for (const segment of segments) {
      segment.button.ariaPressed = String(chosen.includes(segment));
      segment.button.closest("tr")?.classList.toggle("also", others.includes(segment));
    }
    this.say(chosen.length === 0 ? "none" : others.length ? "no-class" : "class", {
      chosen: `{${listed(chosen)}}`,
      others: listed(others),
      matrix: matrix(needed(segments, shared)),
      shared: matrix(shared.filter((term) => having(segments, [term]).length < segments.length)),
    });
  }

  private say(outcome: string, parts: Record<string, string>): void {
    for (const line of every(this.root, "[data-case]")) line.hidden = !line.matches(`[data-case~="${outcome}"]`);
    for (const part of every(this.root, "[data-part]")) {
      part.replaceChildren(...unbroken(parts[part.dataset.part ?? ""] ?? ""));
    }
  }
}

function segmentOf(button: HTMLElement): Segment {
  return { button, text: button.dataset.segment ?? "", terms: JSON.parse(button.dataset.terms ?? "[]") };
}

function having(segments: Segment[], wanted: string[]): Segment[] {
  return segments.filter(({ terms }) => wanted.every((term) => terms.includes(term)));
}

/** Enough of the terms to pick out the same segments: one if it will do, or else the most familiar. */
function needed(segments: Segment[], terms: string[]): string[] {
  const suffice = (some: string[]) => having(segments, some).length === having(segments, terms).length;
  let kept = terms.map((term) => [term]).find(suffice) ?? terms;
  for (const term of kept.toReversed()) {
    const fewer = kept.filter((other) => other !== term);
    if (suffice(fewer)) kept = fewer;
  }
  return kept;
}

function listed(segments: Segment[]): string {
  return segments.map(({ text }) => text).join(", ");
}

function matrix(terms: string[]): string {
  return `[${terms.join(", ")}]`;
}

/** A line may break at a space, but not at a minus or a hyphen. */
function unbroken(text: string): (HTMLElement | string)[] {
  return text.split(" ").flatMap((word, index) => {
    const span = Object.assign(document.createElement("span"), { textContent: word });
    return index ? [" ", span] : [span];
  });
}
