// Drafts outlive the page: each change goes at once into IndexedDB, and to the page's other windows.
import type { Draft } from "./draft";

const TABLE = "drafts";

export class Store {
  private constructor(
    private readonly database: IDBDatabase,
    private readonly windows: BroadcastChannel,
  ) {}

  /** Each `place`, which is a folder or a site, has drafts of its own. */
  static async open(place: string): Promise<Store> {
    const request = indexedDB.open(`wugsmith ${place}`);
    request.onupgradeneeded = () => request.result.createObjectStore(TABLE);
    return new Store(await done(request), new BroadcastChannel(`wugsmith ${place}`));
  }

  all(): Promise<Draft[]> {
    return done(this.database.transaction(TABLE).objectStore(TABLE).getAll());
  }

  /** Null removes the draft. */
  write(id: string, draft: Draft | null): Promise<void> {
    this.windows.postMessage({ id, draft });
    const transaction = this.database.transaction(TABLE, "readwrite");
    if (draft) transaction.objectStore(TABLE).put(draft, id);
    else transaction.objectStore(TABLE).delete(id);
    transaction.commit(); // now, in case the page is closing
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve();
      transaction.onabort = () => reject(transaction.error);
    });
  }

  onWriteElsewhere(hear: (id: string, draft: Draft | null) => void): void {
    this.windows.onmessage = ({ data }) => hear(data.id, data.draft);
  }
}

function done<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
