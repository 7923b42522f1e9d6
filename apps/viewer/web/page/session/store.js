// The visitor's patterns, in the browser's database.
//
// A pattern's key comes from its cells, so a save never overwrites other work, whatever other tabs
// do. After an edit, the version before it is removed only if this tab made it, and only if all
// that was drawn is still there. Whatever is nobody's work, such as a built-in pattern, a soup or a
// link, is unlisted: one for each tab, so that a reload finds it.

/** @import { Entry, Summary } from './api.js' */

const table = 'patterns';
const mostUnlisted = 24;
/** A larger one is stored as a Blob, which has no limit and is not read until it is needed. */
const largestInline = 60_000;

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @type {(summary: Summary, packed: Uint8Array<ArrayBuffer>, savedAt: number) => Entry} */
const entryOf = (summary, packed, savedAt) => ({
  ...summary,
  savedAt,
  packed: packed.length > largestInline ? new Blob([packed]) : packed,
});

export class Store {
  #database;
  /** Frames of one page share `sessionStorage`, but each has its own history. */
  #tab = history.state?.tab ?? `tab ${Math.random()}`;
  /** A duplicated tab inherits even that, so this is new at each load. */
  #unlistedKey = `unlisted ${Math.random()}`;
  /** @type {{key: string, isListed: boolean, summary?: Summary} | null} What is on the board. */
  #current = null;
  /** @type {Set<string>} The keys that this tab may remove. */
  #owned = new Set();
  /** @type {Set<string>} Deleted from the list, to which a mere step must not bring them back. */
  #deleted = new Set();

  /** @param {IDBDatabase} database */
  constructor(database) {
    this.#database = database;
  }

  static async open() {
    // From disk, a file that has moved should still find its list.
    const folder = location.protocol === 'file:' ? '' : location.pathname.replace(/[^/]*$/, '');
    const request = indexedDB.open(`vivace ${folder}`, 1);
    request.onupgradeneeded = () => request.result.createObjectStore(table);
    return new Store(await resultOf(request));
  }

  /**
   * Lists what release c6cd6ec stored: for each load of a tab, the packed pattern under the time.
   * @param {(packed: Uint8Array<ArrayBuffer>) => Promise<Summary>} summarise
   */
  async migrate(summarise) {
    /** @type {Map<string, string>} */
    const generations = new Map();
    const times = await resultOf(this.#patterns.getAllKeys(IDBKeyRange.upperBound(Infinity)));
    for (const time of times.map(Number).reverse()) {
      const packed = await resultOf(this.#patterns.get(time));
      if (!packed) continue; // Another tab has been quicker.
      const summary = await summarise(packed).catch(() => ({
        key: String(time),
        name: 'Stored pattern',
      }));
      const { key, generation = '' } = /** @type {Summary} */ (summary);
      if (!generations.has(key)) generations.set(key, generation);
      const entry = entryOf({ ...summary, isListed: true }, packed, time);
      if (generations.get(key) !== generation) entry.key += ` at ${generation}`;
      const isRepeated = await this.get(entry.key);
      await this.#change((patterns) => {
        if (!isRepeated) patterns.put(entry, entry.key);
        patterns.delete(time);
      });
    }
  }

  /** This tab's pattern, else the latest of any. */
  async load() {
    const entries = await this.#entries();
    const [key, isOwned] = JSON.parse(sessionStorage.getItem(this.#tab) ?? '[]');
    const entry = entries.find((each) => each.key === key) ?? entries.at(0);
    const stale = entries.filter((each) => !each.isListed && each !== entry).slice(mostUnlisted);
    await this.#change((patterns) => stale.forEach((each) => patterns.delete(each.key)));
    const [visit] = /** @type {PerformanceNavigationTiming[]} */ (
      performance.getEntriesByType('navigation')
    );
    if (entry) this.take(entry, isOwned && entry.key === key && visit?.type === 'reload');
    return entry;
  }

  /**
   * Notes that `entry` is about to be put on the board.
   * @param {Entry} entry
   * @param {boolean} isOwned Whether edits take its place. If not, they make a copy.
   */
  take({ key, isListed }, isOwned) {
    if (isOwned) this.#owned.add(key);
    this.#current = { key, isListed };
    this.#remember();
  }

  /** @param {Summary} [summary] What a session says of it now; nothing if it did not open. */
  follow(summary) {
    if (!this.#current) return;
    this.#current.summary = summary;
    if (summary?.isListed && !this.#current.isListed) this.#deleted.add(summary.key);
  }

  /**
   * The write is under way when this returns, and a reload does not stop it.
   * @param {Summary} summary
   * @param {Uint8Array<ArrayBuffer>} packed
   */
  save(summary, packed) {
    const isListed = summary.isListed && !this.#deleted.has(summary.key);
    const key = isListed ? summary.key : this.#unlistedKey;
    const last = this.#current;
    const carriesOn =
      isListed &&
      last?.summary?.opening === summary.opening &&
      BigInt(summary.drawnAt ?? 0) >= BigInt(last?.summary?.drawnAt ?? 0);
    this.#current = { key, isListed, summary };
    const saved = this.#change((patterns) => {
      if (key !== last?.key && !this.#owned.has(key)) {
        this.#owned.add(key);
        const twins = patterns.count(key);
        twins.onsuccess = () => twins.result && this.#owned.delete(key) && this.#remember();
      }
      patterns.put(entryOf({ ...summary, key, isListed }, packed, Date.now()), key);
      if (
        last &&
        last.key !== key &&
        (carriesOn || !last.isListed) &&
        this.#owned.delete(last.key)
      ) {
        patterns.delete(last.key);
      }
    });
    this.#remember();
    return saved;
  }

  /** The latest first. */
  async list() {
    return (await this.#entries()).filter((entry) => entry.isListed);
  }

  /** @type {(key: string) => Promise<Entry | undefined>} */
  get = (key) => resultOf(this.#patterns.get(key));

  /** @param {Entry} entry */
  remove({ key }) {
    this.#deleted.add(key);
    return this.#change((patterns) => patterns.delete(key));
  }

  /** @param {Entry} entry */
  putBack(entry) {
    this.#deleted.delete(entry.key);
    return this.#change((patterns) => patterns.put(entry, entry.key));
  }

  get #patterns() {
    return this.#database.transaction(table).objectStore(table);
  }

  /** @returns {Promise<Entry[]>} */
  async #entries() {
    const entries = await resultOf(this.#patterns.getAll(IDBKeyRange.lowerBound('')));
    return entries.sort((a, b) => b.savedAt - a.savedAt);
  }

  /**
   * All of it happens, or none.
   * @param {(patterns: IDBObjectStore) => unknown} change
   * @returns {Promise<unknown>}
   */
  #change(change) {
    return new Promise((resolve, reject) => {
      const transaction = this.#database.transaction(table, 'readwrite');
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
      change(transaction.objectStore(table));
      transaction.commit();
    });
  }

  #remember() {
    if (history.state?.tab !== this.#tab) history.replaceState({ tab: this.#tab }, '');
    const key = this.#current?.key ?? '';
    sessionStorage.setItem(this.#tab, JSON.stringify([key, this.#owned.has(key)]));
  }
}
