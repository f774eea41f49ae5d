/** The train page's work in progress. Each tab has a record of its own, which a reload finds again. */

const KEPT = 5;
/** @type {number} */
const tab = history.state?.tab ?? Math.random();
history.replaceState({ tab }, "");

/**
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<T>} work
 * @returns {Promise<T>}
 */
async function transact(mode, work) {
  /** @type {IDBDatabase} */
  const database = await new Promise((done, fail) => {
    const opening = indexedDB.open("unrolled-training", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("tabs").createIndex("saved", "saved");
    opening.onsuccess = () => done(opening.result);
    opening.onerror = () => fail(opening.error);
  });
  return new Promise((done, fail) => {
    const transaction = database.transaction("tabs", mode);
    const request = work(transaction.objectStore("tabs"));
    transaction.oncomplete = () => done(request.result);
    transaction.onabort = () => fail(transaction.error);
    database.close();
  });
}

/** @param {unknown} work */
export async function store(work) {
  await transact("readwrite", (tabs) => tabs.put({ format: 1, saved: Date.now(), work }, tab));
}

/** @returns {Promise<any>} this tab's work, or else the latest of any tab */
export async function restore() {
  const keys = await transact("readonly", (tabs) => tabs.index("saved").getAllKeys());
  const key = keys.includes(tab) ? tab : keys.at(-1);
  if (key === undefined) return undefined;
  const record = await transact("readwrite", (tabs) => {
    for (const old of keys.slice(0, -KEPT)) if (old !== key) tabs.delete(old);
    return tabs.get(key);
  });
  return record?.work;
}
