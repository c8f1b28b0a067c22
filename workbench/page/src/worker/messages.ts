/** What the page asks of a worker, as JSON. */
export type Order = { request: string } | { job: string };

/** What a worker says: Python's JSON, or why it can't go on. */
export type Word = { json: string } | { failure: string };
