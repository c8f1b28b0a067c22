/** An element that the templates always have. */
export function find<E extends Element = HTMLElement>(within: ParentNode, selector: string): E {
  const element = within.querySelector<E>(selector);
  if (!element) throw new Error(`no ${selector} in the view`);
  return element;
}

export function every<E extends Element = HTMLElement>(within: ParentNode, selector: string): E[] {
  return [...within.querySelectorAll<E>(selector)];
}

export function copy(within: ParentNode, selector: string): HTMLElement {
  return document.importNode(find(within, selector), true);
}
