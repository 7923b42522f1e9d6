// Where the pattern waits out a reload. Each tab has its own, and a new tab starts from the latest.

const table = 'patterns';
const mostTabs = 12;

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

export class Store {
  #database;
  /** A duplicated tab inherits `sessionStorage`, so each load takes a new key. Keys rise with time. */
  #key = Date.now() + Math.random();

  /** @param {IDBDatabase} database */
  constructor(database) {
    this.#database = database;
  }

  static async open() {
    const request = indexedDB.open(`vivace ${new URL('..', import.meta.url).pathname}`, 1);
    request.onupgradeneeded = () => request.result.createObjectStore(table);
    return new Store(await resultOf(request));
  }

  /** @returns {Promise<Uint8Array<ArrayBuffer> | undefined>} */
  async load() {
    const patterns = this.#database.transaction(table, 'readwrite').objectStore(table);
    const keys = await resultOf(patterns.getAllKeys());
    const ownKeys = JSON.parse(sessionStorage.getItem('keys') ?? '[]');
    const key = ownKeys.find((/** @type {number} */ own) => keys.includes(own)) ?? keys.at(-1);
    sessionStorage.setItem('keys', JSON.stringify([this.#key, key]));
    for (const old of keys.slice(0, -mostTabs)) if (old !== key) patterns.delete(old);
    return key === undefined ? undefined : resultOf(patterns.get(key));
  }

  /**
   * The write is under way when this returns, and a reload does not stop it.
   * @param {Uint8Array} packed
   * @returns {Promise<unknown>}
   */
  save(packed) {
    const transaction = this.#database.transaction(table, 'readwrite');
    transaction.objectStore(table).put(packed, this.#key);
    transaction.commit();
    return new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
  }
}
