// What the browser keeps between visits.

/** A JSON value that outlives the tab and that all tabs share, unless another `storage` is given. */
export function remembered(name, fallback, storage = localStorage) {
  const key = `boardsvc-${name}`;
  return {
    read: () => JSON.parse(storage.getItem(key)) ?? fallback,
    write: (value) => storage.setItem(key, JSON.stringify(value)),
  };
}

/** The `most` newest of some objects, of which no two have the same value for `key`. */
export function rememberedList(name, key, most) {
  const { read, write } = remembered(name, []);
  const without = (value) => read().filter((each) => each[key] !== value);
  return {
    all: read,
    find: (value) => read().find((each) => each[key] === value),
    save: (item) => write([item, ...without(item[key])].slice(0, most)),
    forget: (value) => write(without(value)),
  };
}
