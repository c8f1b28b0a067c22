// The rows of the words view, which come as data. The user's text goes into the templates as text, never as markup.
import { copy, every, find } from "./elements";
import type { Item } from "./lists";

// As in workbench/views/words.py.
type Form = [key: string, text: string, fault: string, right: boolean | null, missed: string];
type Line = [origin: string, name: string, stem: string, cell: string, forms: (Form | null)[]];

const NO_FORM = "—";

export function wordItems(list: HTMLElement): Item[] {
  const lines: Line[] = JSON.parse(find(list, "script").textContent);
  const rows = find<HTMLTemplateElement>(list, "template.rows").content;
  const parts = find<HTMLTemplateElement>(list, "template.parts").content;
  return lines.map((line) => {
    const [origin, name, stem, cell, columns] = line;
    const forms = columns.filter((form) => form !== null);
    return {
      texts: () => [name, ...stem.split("/"), cell, ...forms.flatMap(textsOf)],
      row: () => row(line, rows, parts),
      heading: () => copy(rows, `.group.${origin}`),
      group: origin,
      isWrong: forms.some(([, , fault, right]) => fault !== "" || right === false),
      keys: forms.map(([key]) => key),
    };
  });
}

function textsOf([, text, fault, , missed]: Form): string[] {
  return [...text.split("~"), ...missed.split("~"), fault];
}

function row([, name, stem, cell, forms]: Line, rows: ParentNode, parts: ParentNode): HTMLElement {
  const element = copy(rows, ".word");
  for (const [selector, text] of Object.entries({ ".name": name, ".stem": stem, ".cell": cell })) {
    element.querySelector(selector)?.append(text);
  }
  every(element, ".form").forEach((column, index) => {
    const form = forms[index];
    if (form) column.append(...formParts(form, parts));
  });
  return element;
}

function formParts([key, text, fault, right, missed]: Form, parts: ParentNode): HTMLElement[] {
  const output = filled(copy(parts, ".output"), fault || text || NO_FORM);
  output.dataset.word = key;
  output.classList.toggle("fault", fault !== "");
  if (right === null) return [output];
  if (right) return [output, copy(parts, ".sign.right")];
  return [output, copy(parts, ".sign.wrong"), filled(copy(parts, ".missed"), missed)];
}

function filled(element: HTMLElement, text: string): HTMLElement {
  find(element, "bdi").textContent = text;
  return element;
}
