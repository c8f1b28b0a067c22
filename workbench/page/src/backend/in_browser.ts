/** The back end of the static site: Python in one worker for requests, and in another for a job. */
import type { Order, Word } from "../worker/messages";
import type { Backend, News, Reply } from "./backend";

interface Waiting {
  resolve(reply: Reply): void;
  reject(reason: unknown): void;
  hear?: (news: News) => void;
}

/** A worker, which takes orders at once and answers them in turn when it has started. */
class Python {
  alive = true;
  private readonly worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  private readonly waiting: Waiting[] = [];

  constructor() {
    this.worker.onmessage = (event: MessageEvent<Word>) => this.receive(event.data);
    this.worker.onerror = (event) =>
      this.stop(new Error(`Python could not be started: ${event.message ?? "its script did not load"}.`));
  }

  send(order: Order, hear?: (news: News) => void): Promise<Reply> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ resolve, reject, hear });
      this.worker.postMessage(order);
    });
  }

  stop(reason: unknown): void {
    this.alive = false;
    this.worker.terminate();
    for (const { reject } of this.waiting.splice(0)) reject(reason);
  }

  private receive(word: Word): void {
    if ("failure" in word) {
      this.stop(new Error(word.failure));
      return;
    }
    const said: Reply | News = JSON.parse(word.json);
    if ("answer" in said || "error" in said) this.waiting.shift()?.resolve(said);
    else this.waiting[0]?.hear?.(said);
  }
}

export function inBrowser(): Backend {
  let desk = new Python();
  let idle: Python | undefined; // kept from the last job, since starting takes seconds

  return {
    ask(request) {
      if (!desk.alive) desk = new Python();
      return desk.send({ request: JSON.stringify(request) });
    },

    async run(job, hear, signal) {
      signal.throwIfAborted();
      const python = idle?.alive ? idle : new Python();
      idle = undefined;
      const cancel = () => python.stop(signal.reason);
      signal.addEventListener("abort", cancel);
      try {
        return await python.send({ job: JSON.stringify(job) }, hear);
      } finally {
        signal.removeEventListener("abort", cancel);
        if (idle) python.stop(null);
        else idle = python;
      }
    },
  };
}
