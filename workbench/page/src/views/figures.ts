// Picking out a dot of a plot, and a rule's arrows in the diagram of orderings.
import { every, find } from "./elements";

const STEPS: Record<string, number> = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

function dotsOf(plot: Element): SVGCircleElement[] {
  return every<SVGCircleElement>(plot, "circle").sort(
    (one, other) => one.cx.baseVal.value - other.cx.baseVal.value || other.cy.baseVal.value - one.cy.baseVal.value,
  );
}

function choose(plot: Element, dot: SVGCircleElement | undefined): void {
  if (!dot || dot.matches(".chosen") || !plot.parentElement) return;
  plot.querySelector(".chosen")?.classList.remove("chosen");
  dot.classList.add("chosen");
  find(plot.parentElement, ".readout").textContent = dot.textContent.replaceAll("\n", "; ");
}

/** A finger is wider than a dot, so the nearest counts. */
export function chooseNearest(plot: SVGSVGElement, { clientX, clientY }: PointerEvent): void {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(plot.getScreenCTM()?.inverse());
  const distance = (dot: SVGCircleElement) => Math.hypot(dot.cx.baseVal.value - x, dot.cy.baseVal.value - y);
  choose(plot, dotsOf(plot).sort((one, other) => distance(one) - distance(other))[0]);
}

export function chooseNext(plot: Element, event: KeyboardEvent): void {
  const step = STEPS[event.key];
  if (!step) return;
  event.preventDefault();
  const dots = dotsOf(plot);
  const now = dots.findIndex((dot) => dot.matches(".chosen"));
  choose(plot, dots.at(now < 0 ? 0 : (now + step) % dots.length));
}

/** Dims the arrows of the other rules; with no rule, none. */
export function pickArrows(root: HTMLElement, rule: HTMLElement | null): void {
  for (const arrow of every(root, ".arrow")) {
    arrow.classList.toggle("dim", rule !== null && !arrow.matches(`[data-ends~="${rule.dataset.end}"]`));
  }
}
