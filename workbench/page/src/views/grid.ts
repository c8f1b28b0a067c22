// The forms of the words view are one tab stop, and the arrow keys move among them.
import { every } from "./elements";

const FORM = ".output";

/** Makes this form the stop; or else, if there is none, the first. */
export function setStop(table: ParentNode, form?: HTMLElement): void {
  const old = table.querySelector<HTMLElement>(`${FORM}[tabindex="0"]`);
  const stop = form ?? old ?? table.querySelector<HTMLElement>(FORM);
  if (old) old.tabIndex = -1;
  if (stop) stop.tabIndex = 0;
}

export function moveInGrid(form: HTMLElement, event: KeyboardEvent): void {
  const [cell, row, table] = [form.closest("td"), form.closest("tr"), form.closest("table")];
  if (!cell || !row || !table || event.altKey || event.ctrlKey || event.metaKey) return;
  const across = every(row, FORM);
  const down = every(table, `.form:nth-child(${cell.cellIndex + 1}) > ${FORM}`);
  const neighbours: Record<string, HTMLElement | undefined> = {
    ArrowLeft: across[across.indexOf(form) - 1],
    ArrowRight: across[across.indexOf(form) + 1],
    ArrowUp: down[down.indexOf(form) - 1],
    ArrowDown: down[down.indexOf(form) + 1],
  };
  const next = neighbours[event.key];
  if (!next) return;
  event.preventDefault();
  next.focus();
}
