const NAME = "hashlight";
const VERSION = 1;
const TABLE = "state";

let connection: Promise<IDBDatabase> | undefined;

/** The value that a request gives. Awaiting it keeps the request's transaction open. */
export function resultOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Runs `work` in one transaction, and resolves when that is committed. The browser runs the writing
 * transactions of an origin one at a time, so this is also the lock between tabs. `work` may await
 * `resultOf` and nothing else.
 */
export async function transact<T>(
  mode: IDBTransactionMode,
  work: (table: IDBObjectStore) => Promise<T>,
): Promise<T> {
  const transaction = (await (connection ??= open())).transaction(TABLE, mode);
  const committed = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const [result] = await Promise.all([work(transaction.objectStore(TABLE)), committed]);
  return result;
}

async function open(): Promise<IDBDatabase> {
  const request = indexedDB.open(NAME, VERSION);
  request.onupgradeneeded = () => request.result.createObjectStore(TABLE);
  const database = await resultOf(request);
  // Clearing the site's data closes the connection. The next transaction opens a new one.
  database.onclose = database.onversionchange = () => {
    database.close();
    connection = undefined;
  };
  return database;
}
