// Keeps a folder of Python's file system in IndexedDB, and finds what the bundles of release 0.2.0 kept there.
const OLD_STORE = /^\/saves(\/|$)/; // followed by the URL's path
const FILES = "FILE_DATA"; // Emscripten's table

// Returns the folders into which old stores were copied, and a function that saves and says whether it could.
export async function openSaves(FS, folder) {
  const sync = (reading) => new Promise((resolve, reject) => FS.syncfs(reading, (error) => (error ? reject(error) : resolve())));
  const names = (path) => FS.readdir(path).filter((name) => name !== "." && name !== "..");
  const stamp = (path) => (FS.isDir(FS.stat(path).mode) ? names(path).map((name) => name + stamp(`${path}/${name}`)).join() : +FS.stat(path).mtime);
  let oldStores, stored;
  FS.mkdirTree(folder);
  try {
    FS.mount(FS.filesystems.IDBFS, {}, folder);
    await sync(true);
    oldStores = names(folder).length ? [] : await copyOldStores(FS);
  } catch (error) {
    console.warn(error);
    return { oldStores: [], save: async () => false }; // To write now might replace a save that could not be read.
  }
  async function save() {
    const now = stamp(folder);
    try {
      if (now !== stored) await sync(false);
      stored = now;
    } catch (error) {
      console.warn(error);
    }
    return stored === now;
  }
  return { oldStores, save };
}

// The store of this path comes first, even if there is none, and then the others from the latest played.
async function copyOldStores(FS) {
  const here = `/saves${new URL(".", location).pathname.replace(/\/$/, "")}`;
  const known = (await indexedDB.databases?.())?.map(({ name }) => name) ?? [here];
  const others = await Promise.all(known.filter((name) => OLD_STORE.test(name) && name !== here).map(readStore));
  const latest = (files) => Math.max(0, ...files.map(({ timestamp }) => timestamp));
  const stores = [known.includes(here) ? await readStore(here) : [], ...others.sort((one, other) => latest(other) - latest(one))];
  return stores.map((files, index) => {
    for (const { path, contents } of files) {
      FS.mkdirTree(`/old/${index}${path.replace(/\/[^/]*$/, "")}`);
      FS.writeFile(`/old/${index}${path}`, contents);
    }
    return `/old/${index}`;
  });
}

// It changes nothing, as on a shared host the database may be another program's.
async function readStore(name) {
  const result = (request) => new Promise((resolve, reject) => Object.assign(request, {
    onsuccess: () => resolve(request.result),
    onerror: () => reject(request.error),
  }));
  const database = await result(indexedDB.open(name));
  try {
    if (!database.objectStoreNames.contains(FILES)) return [];
    const table = database.transaction(FILES).objectStore(FILES);
    const [paths, entries] = await Promise.all([result(table.getAllKeys()), result(table.getAll())]);
    const files = entries.map((entry, index) => ({ ...entry, path: String(paths[index]).slice(name.length) }));
    return files.filter(({ path, contents }) => path.startsWith("/") && ArrayBuffer.isView(contents));
  } finally {
    database.close();
  }
}
