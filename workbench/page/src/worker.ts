/** A worker of the static site, which hands the page's orders to Python. */
import type { PyodideAPI } from "pyodide";
import type { Order, Word } from "./worker/messages";
import { FOLDER, start } from "./worker/start";

let desk: { answer(request: string): string } | undefined;

function say(word: Word): void {
  postMessage(word);
}

function obey(python: PyodideAPI, order: Order): void {
  if ("job" in order) {
    python.pyimport("wugsmith.workbench.web.jobs").run_job(FOLDER, order.job, (json: string) => say({ json }));
  } else {
    desk ??= python.pyimport("wugsmith.workbench.web.requests").Desk(FOLDER) as NonNullable<typeof desk>;
    say({ json: desk.answer(order.request) });
  }
}

/** The last line of a traceback, or the whole of a shorter message. */
function cause(error: unknown): string {
  const message = String(Object(error).message ?? error); // not all that Pyodide throws is an Error
  return message.trim().split("\n").at(-1) ?? "";
}

const started = start().catch((error) => {
  say({ failure: `Python could not be loaded (${cause(error)}). Check the connection, and try again.` });
});

self.onmessage = async (event: MessageEvent<Order>) => {
  const python = await started;
  try {
    if (python) obey(python, event.data);
  } catch (error) {
    console.error(error);
    say({ failure: `Python stopped (${cause(error)}). This may be too much for a browser. It will start again.` });
  }
};
