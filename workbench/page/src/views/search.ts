// A search ignores case, stress, diacritics, boundaries, spaces, the two shapes of g, and slashes and brackets.
export function fold(text: string): string {
  return text
    .normalize("NFD")
    .toLowerCase()
    .replace(/[\p{M}\sˈˌ'/[\].+*]/gu, "")
    .replaceAll("ɡ", "g")
    .replaceAll(":", "ː");
}

/** The items that have every term of the query. Those in which the query, or each term, is a whole field come first. */
export function matching<T>(items: T[], query: string, fieldsOf: (item: T) => string[]): T[] {
  const terms = query
    .split(/[\s,]+/)
    .map(fold)
    .filter(Boolean);
  const whole: T[] = [];
  const partial: T[] = [];
  for (const item of items) {
    const fields = fieldsOf(item);
    if (fields.includes(terms.join("")) || terms.every((term) => fields.includes(term))) whole.push(item);
    else if (terms.every((term) => fields.some((field) => field.includes(term)))) partial.push(item);
  }
  return [...whole, ...partial];
}
