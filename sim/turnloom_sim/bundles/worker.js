// Loads Python, and answers the page's requests. Whatever one changes is stored before it is answered.
import createPyodideModule from "./pyodide/pyodide.asm.js";
import { loadPyodide } from "./pyodide/pyodide.js";
import { openSaves } from "./saves.js";

const CODE = "/code";
const SAVES = self.name;
const WASM = "application/wasm";

// A browser compiles a stream only if it has this media type, which older hosts lack. Pyodide would wait for ever.
const notCompiled = new Promise((_, reject) => {
  const instantiate = WebAssembly.instantiateStreaming;
  const typed = (reply) => (reply.headers.get("Content-Type") === WASM ? reply : new Response(reply.body, { headers: { "Content-Type": WASM } }));
  WebAssembly.instantiateStreaming = (reply, imports) => {
    const compiling = instantiate(Promise.resolve(reply).then(typed), imports);
    compiling.catch(reject);
    return compiling;
  };
});

async function load() {
  const starting = loadPyodide({ indexURL: new URL("pyodide/", location).href, createPyodideModule });
  const [python, archive] = await Promise.all([starting, fetch("game.zip").then((reply) => reply.arrayBuffer())]);
  const { oldStores, save } = await openSaves(python.FS, SAVES);
  python.unpackArchive(archive, "zip", { extractDir: CODE });
  python.pyimport("sys").path.insert(0, CODE);
  const app = python.pyimport("turnloom_sim.bundles.inside").App(CODE, SAVES, ...oldStores);
  return async (request) => ({ ...JSON.parse(app.answer(request)), saved: await save() });
}

const loading = Promise.race([load(), notCompiled]);
let queue = Promise.resolve(); // The page matches replies to requests by their order.

async function answer(request) {
  try {
    postMessage(await (await loading)(request));
  } catch (error) {
    console.error(error);
    postMessage({ status: 500, detail: "The game has a fault, or could not be loaded. The browser's console has the details." });
  }
}

onmessage = ({ data }) => (queue = queue.then(() => answer(data)));
