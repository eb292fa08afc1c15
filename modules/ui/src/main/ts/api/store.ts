import { useEffect, useState } from "preact/hooks";

/** A value that lives outside any component, and that components can follow. */
export class Store<T> {
  readonly #listeners = new Set<(value: T) => void>();
  #value: T;

  constructor(value: T) {
    this.#value = value;
  }

  get value(): T {
    return this.#value;
  }

  set(value: T): void {
    if (Object.is(value, this.#value)) return;
    this.#value = value;
    for (const listener of [...this.#listeners]) listener(value);
  }

  /** Returns the function that stops listening. */
  listen(listener: (value: T) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}

/** A text that the browser keeps between visits, and shares between tabs. */
export function remembered(key: string): Store<string> {
  const store = new Store(localStorage.getItem(key) ?? "");
  store.listen((value) => (value ? localStorage.setItem(key, value) : localStorage.removeItem(key)));
  addEventListener("storage", (event) => event.key === key && store.set(event.newValue ?? ""));
  return store;
}

export function useStore<T>(store: Store<T>): T {
  const [, show] = useState(store.value);
  useEffect(() => {
    show(store.value);
    return store.listen(show);
  }, [store]);
  return store.value;
}
