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
      shared: matrix(shared),
    });
  }

  private say(outcome: string, parts: Record<string, string>): void {
    for (const line of every(this.root, "[data-case]")) line.hidden = !line.matches(`[data-case~="${outcome}"]`);
    for (const part of every(this.root, "[data-part]")) part.textContent = parts[part.dataset.part ?? ""] ?? "";
  }
}

function segmentOf(button: HTMLElement): Segment {
  return { button, text: button.dataset.segment ?? "", terms: JSON.parse(button.dataset.terms ?? "[]") };
}

function having(segments: Segment[], wanted: string[]): Segment[] {
  return segments.filter(({ terms }) => wanted.every((term) => terms.includes(term)));
}

/** A few of the terms that pick out the same segments as all: the most telling in turn, less any that prove idle. */
function needed(segments: Segment[], terms: string[]): string[] {
  const size = (some: string[]) => having(segments, some).length;
  let kept: string[] = [];
  while (size(kept) > size(terms)) {
    const sizes = terms.map((term) => size([...kept, term]));
    const best = terms[sizes.indexOf(Math.min(...sizes))];
    kept = terms.filter((term) => term === best || kept.includes(term));
  }
  for (const term of kept.toReversed()) {
    const fewer = kept.filter((other) => other !== term);
    if (size(fewer) === size(terms)) kept = fewer;
  }
  return kept;
}

function listed(segments: Segment[]): string {
  return segments.map(({ text }) => text).join(", ");
}

function matrix(terms: string[]): string {
  return `[${terms.join(", ")}]`;
}
