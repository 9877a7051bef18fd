// Unfinished work, kept in this browser for one institution at a time.

import { session } from "./api.js";

const VERSION = 1;
const STORE = "work";

let database;
let saved = new Map();

/** Loads the signed-in institution's work, and erases any other's. */
export async function openStorage() {
  const opening = indexedDB.open("edcem", VERSION);
  opening.onupgradeneeded = () =>
    opening.result.createObjectStore(STORE, { keyPath: ["institution", "name"] });
  database = await done(opening);
  const records = await done(store().getAll());
  for (const { institution, name, value } of records) {
    if (institution === session.institution) saved.set(name, value);
    else await done(store().delete([institution, name]));
  }
}

export const recall = (name) => saved.get(name);
export const hasWork = () => [...saved.values()].some((value) => value.data || value.scheme);

export function keep(name, value) {
  saved.set(name, value);
  if (!database) return;
  const target = store();
  target.put({ institution: session.institution, name, value });
  target.transaction.commit();
}

export async function eraseStorage() {
  saved = new Map();
  if (database) await done(store().clear());
}

const store = () => database.transaction(STORE, "readwrite").objectStore(STORE);

function done(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
