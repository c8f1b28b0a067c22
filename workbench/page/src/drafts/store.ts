// Drafts outlive the page: each change goes at once into IndexedDB, and to the page's other windows. Each field is a
// record of its own, so that a window which is only watching never writes back an older text.
import { type Draft, isWhole } from "./draft";

const TABLE = "drafts";

interface Field {
  id: string;
  name: string;
  value: unknown;
}

export class Store {
  private constructor(
    private readonly database: IDBDatabase,
    private readonly windows: BroadcastChannel,
  ) {}

  /** Each `place`, which is a folder or a site, has drafts of its own. */
  static async open(place: string): Promise<Store> {
    const request = indexedDB.open(`wugsmith ${place}`);
    request.onupgradeneeded = () => request.result.createObjectStore(TABLE, { keyPath: ["id", "name"] });
    return new Store(await done(request), new BroadcastChannel(`wugsmith ${place}`));
  }

  async all(): Promise<Draft[]> {
    const records: Field[] = await done(this.database.transaction(TABLE).objectStore(TABLE).getAll());
    const drafts = new Map<string, Partial<Draft>>();
    for (const { id, name, value } of records) drafts.set(id, { ...drafts.get(id), [name]: value });
    return [...drafts.values()].filter(isWhole);
  }

  /** Null removes the draft. */
  write(id: string, fields: Partial<Draft> | null): Promise<void> {
    this.windows.postMessage({ id, fields });
    const transaction = this.database.transaction(TABLE, "readwrite");
    const table = transaction.objectStore(TABLE);
    if (fields) for (const [name, value] of Object.entries(fields)) table.put({ id, name, value });
    else table.delete(IDBKeyRange.bound([id], [id, []])); // an array sorts after any name
    transaction.commit(); // now, in case the page is closing
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve();
      transaction.onabort = () => reject(transaction.error);
    });
  }

  onWriteElsewhere(hear: (id: string, fields: Partial<Draft> | null) => void): void {
    this.windows.onmessage = ({ data }) => hear(data.id, data.fields);
  }
}

function done<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
