// The back end of `wugsmith workbench`. The page's address holds the token, so relative addresses carry it.
import type { Backend, News, Reply } from "./backend";

const STOPPED =
  "The workbench has stopped. Your work is kept in this browser: run `wugsmith workbench`, and open its new address.";

export function local(): Backend {
  return {
    ask: async (request) => (await post("ask", request)).json(),

    async run(job, hear, signal) {
      for await (const line of lines(await post("job", job, signal))) {
        const message: News | Reply = JSON.parse(line);
        if ("answer" in message || "error" in message) return message;
        hear(message);
      }
      throw new Error("The work ended without a result. It may have run out of memory.");
    },
  };
}

async function post(path: string, body: object, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(path, { method: "POST", body: JSON.stringify(body), signal }).catch(() => null);
  if (!response?.ok) throw new Error(STOPPED);
  return response;
}

async function* lines(response: Response): AsyncGenerator<string> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    const whole = (unfinished + chunk.value).split("\n");
    unfinished = whole.pop() ?? "";
    yield* whole;
  }
}
