// Stands in for the server: page.js asks a worker, in which Python runs.
{
  const scene = document.getElementById("scene");
  const NOT_LOADED = { status: 500, detail: "The game could not be loaded. Serve its whole folder over HTTP, and in no sandbox without allow-same-origin." };
  const waiting = [];
  let isBroken = false;
  let hasAskedToKeep = false;

  const warning = Object.assign(document.createElement("p"), { id: "unsaved", role: "alert", hidden: true });
  warning.textContent = "This browser cannot save your progress here.";
  warning.style = "margin: 0 -12px; padding: 1px 12px; text-align: center; font-size: 13px; color: #3b0e05; background: #ffc2b4";
  scene.before(warning);
  scene.textContent = "Loading…";

  const link = Object.assign(document.createElement("a"), { href: "LICENSES.txt", target: "_blank", textContent: "Licences" });
  link.style = "float: right; padding: 10px; color: inherit";
  document.getElementById("help").append(link);

  // Two tabs would each save over the other, so a second waits until the first is closed.
  const soleTab = () => new Promise((resolve) => {
    if (!navigator.locks) return resolve();
    const told = setTimeout(() => (scene.textContent = "This game is open in another tab. Close that one to play here."), 500);
    const goOn = () => {
      clearTimeout(told);
      scene.textContent = "Loading…";
      resolve();
      return new Promise(() => {});
    };
    navigator.locks.request(BUNDLE.saves, goOn).catch(goOn); // Where locks are refused, so is storage.
  });

  const giveUp = (error) => {
    console.error(error);
    isBroken = true;
    for (const answer of waiting.splice(0)) answer(NOT_LOADED);
  };

  const worker = soleTab().then(() => Object.assign(new Worker("worker.js", { type: "module", name: BUNDLE.saves }), {
    onmessage: ({ data }) => waiting.shift()(data),
    onerror: giveUp,
  })).catch(giveUp);

  globalThis.ask = async (request) => {
    const python = await worker;
    if (isBroken) return NOT_LOADED;
    python.postMessage(JSON.stringify(request));
    const reply = await new Promise((resolve) => waiting.push(resolve));
    if (reply.html) warning.hidden = reply.saved;
    if (reply.saved && reply.acted && !hasAskedToKeep) {
      hasAskedToKeep = true; // Firefox asks the player, so this waits until there is something to lose.
      navigator.storage?.persist?.().catch(console.warn);
    }
    return reply;
  };

  // Where storage is blocked, even looking at `serviceWorker` may throw. The game then needs the network.
  (async () => navigator.serviceWorker?.register("offline.js"))().catch(console.warn);
}
