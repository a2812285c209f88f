// Loads Python, and answers the page's requests. Whatever one changes is stored before it is answered.
import { loadPyodide } from "./pyodide/pyodide.mjs";

const CODE = "/code";
const SAVES = `/saves${new URL(".", location).pathname.replace(/\/$/, "")}`; // each bundle on a site has its own
let stored;

async function load() {
  const [python, archive] = await Promise.all([loadPyodide(), fetch("game.zip").then((reply) => reply.arrayBuffer())]);
  const { FS } = python;
  const sync = (reading) => new Promise((resolve, reject) => FS.syncfs(reading, (error) => (error ? reject(error) : resolve())));
  FS.mkdirTree(SAVES);
  FS.mount(FS.filesystems.IDBFS, {}, SAVES);
  await sync(true);
  python.unpackArchive(archive, "zip", { extractDir: CODE });
  python.pyimport("sys").path.insert(0, CODE);
  const app = python.pyimport("turnloom_sim.bundles.inside").App(CODE, SAVES);
  return async (request) => {
    const reply = JSON.parse(app.answer(request));
    const now = FS.readdir(SAVES).map((name) => +FS.stat(`${SAVES}/${name}`).mtime).join();
    if (now !== stored) await sync(false);
    stored = now;
    return reply;
  };
}

const loading = load();

onmessage = async ({ data }) => {
  try {
    postMessage(await (await loading)(data));
  } catch (error) {
    console.error(error);
    postMessage({ status: 500, detail: "The game has a fault, or could not be saved. The browser's console has the details." });
  }
};
