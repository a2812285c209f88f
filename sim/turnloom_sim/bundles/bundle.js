// Stands in for the server: page.js asks a worker, in which Python runs.
{
  const waiting = [];
  const worker = new Promise((resolve) => {
    const start = () => resolve(Object.assign(new Worker("worker.js", { type: "module" }), {
      onmessage: ({ data }) => waiting.shift()(data),
      onerror: () => waiting.shift()({ status: 500, detail: "The game could not be loaded. Serve its folder over HTTP." }),
    }));
    if (!navigator.locks) return start();
    // Two tabs would each save over the other, so a second waits until the first is closed.
    const told = setTimeout(() => (document.getElementById("scene").textContent = "This game is open in another tab. Close that one to play here."), 500);
    navigator.locks.request(new URL(".", location).href, () => {
      clearTimeout(told);
      start();
      return new Promise(() => {});
    });
  });
  document.getElementById("scene").textContent = "Loading…";
  globalThis.ask = async (request) => {
    (await worker).postMessage(JSON.stringify(request));
    return new Promise((resolve) => waiting.push(resolve));
  };
  navigator.serviceWorker?.register("offline.js");
}
