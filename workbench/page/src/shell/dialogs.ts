// Telling the user things, and asking.
import { byId } from "./dom";

byId("dismiss").onclick = () => tell("");

export function tell(text: string): void {
  byId("notice-text").textContent = text;
  byId("notice").hidden = !text;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Do what the user asked for, and say so if it fails. */
export async function attempt(action: () => unknown): Promise<void> {
  tell("");
  try {
    await action();
  } catch (error) {
    tell(messageOf(error));
  }
}

export function onClick(id: string, action: () => unknown): void {
  byId(id).onclick = () => attempt(action);
}

/** The value of the button that closed the dialog, or "" if it was cancelled. */
export function choice(id: string): Promise<string> {
  const dialog = byId<HTMLDialogElement>(id);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}

export async function confirmed(title: string, text: string, action: string): Promise<boolean> {
  word(title, text, action, false);
  return Boolean(await choice("question"));
}

/** A line of text, or "" if the user cancels. */
export async function prompted(title: string, value: string, action: string): Promise<string> {
  const input = word(title, "", action, true);
  input.value = value;
  input.select();
  return (await choice("question")) ? input.value.trim() : "";
}

function word(title: string, text: string, action: string, hasInput: boolean): HTMLInputElement {
  byId("question-title").textContent = title;
  byId("question-text").textContent = text;
  byId("question").querySelector(".main")?.replaceChildren(action);
  const input = byId<HTMLInputElement>("answer");
  input.hidden = input.disabled = !hasInput;
  return input;
}
