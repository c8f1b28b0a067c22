/** What Python gives back for a request, or as the last word of a job. */
export type Reply = { answer: unknown } | { error: string };

/** What a job says while it runs: the share of it that is done, or a note for the user. */
export type News = { progress: number } | { note: string };

/** The Python back end, whether it runs in a server or in a worker. */
export interface Backend {
  /** Requests are answered one at a time, in order. Rejects only if Python can't be reached. */
  ask(request: object): Promise<Reply>;

  /** Long work, which runs apart from the requests. The signal stops it at once, and rejects. */
  run(job: object, hear: (news: News) => void, signal: AbortSignal): Promise<Reply>;
}
