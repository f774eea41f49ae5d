/** IndexedDB with promises. */

/**
 * @param {string} name the database
 * @param {string[]} stores
 * @param {(store: IDBObjectStore) => void} [prepare] run on each store when it is first made
 */
export function database(name, stores, prepare) {
  /**
   * @template T
   * @param {IDBTransactionMode} mode
   * @param {(...stores: IDBObjectStore[]) => IDBRequest<T>} work
   * @returns {Promise<T>} once the transaction is complete
   */
  return async (mode, work) => {
    /** @type {IDBDatabase} */
    const opened = await new Promise((done, fail) => {
      const opening = indexedDB.open(name, 1);
      opening.onupgradeneeded = () => {
        for (const store of stores.map((each) => opening.result.createObjectStore(each)))
          prepare?.(store);
      };
      opening.onsuccess = () => done(opening.result);
      opening.onerror = () => fail(opening.error);
    });
    return new Promise((done, fail) => {
      const transaction = opened.transaction(stores, mode);
      const request = work(...stores.map((store) => transaction.objectStore(store)));
      transaction.oncomplete = () => done(request.result);
      transaction.onabort = () => fail(transaction.error);
      opened.close();
    });
  };
}
