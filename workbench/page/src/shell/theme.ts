// Light or dark: the system's, unless the user has asked for the other.
import { byId } from "./dom";

const KEY = "wugsmith-theme";

export function offerTheme(): void {
  const style = document.documentElement.style;
  byId("theme").onclick = () => {
    const other = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
    style.colorScheme = style.colorScheme ? "" : other;
    localStorage.setItem(KEY, style.colorScheme);
  };
  try {
    style.colorScheme = localStorage.getItem(KEY) ?? "";
  } catch {
    // The browser keeps nothing for this site.
  }
}
