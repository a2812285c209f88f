// @ts-check
// Plays Master on `sim serve`, with types from its OpenAPI document:
//
//   npx openapi-typescript http://127.0.0.1:8000/openapi.json -o api.d.ts
//   npx tsc --noEmit --allowJs --strict --module nodenext --types node client.mjs
//   node client.mjs http://127.0.0.1:8000
/** @typedef {import("./api.js").paths} Paths */
/** @typedef {Paths["/v1/games/master"]["post"]["responses"][200]["content"]["application/json"]} Created */
/** @typedef {Paths["/v1/games/master/view"]["get"]["responses"][200]["content"]["application/json"]} View */

const base = `${process.argv[2]}/v1/games/master`;

/** A move has a number, so one whose answer was lost is simply sent again.
 * @param {string} path @param {string} token @param {object} [body] @returns {Promise<any>} */
async function call(path, token, body) {
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${token}` };
  for (let tries = 0; tries < 30; tries++) {
    const reply = await fetch(base + path, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) }).catch(() => null);
    if (reply?.ok) return reply.json();
    if (reply && reply.status < 500) throw new Error((await reply.json()).detail);
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
  throw new Error("the server does not answer");
}

/** @type {Created} */
const { seats: [{ token }], spectators } = await call("", "", { options: { level: "easy" } });
console.log(`Watch at ${spectators.url}`);

/** @type {View} */
let view = await call("/view", token);
while (view.observation.turn) {
  if (view.observation.turn.player === view.seat) {
    const { moves } = await call(`/moves?start=${Math.floor(Math.random() * view.move_count)}`, token);
    view = await call("/moves", token, { number: view.observation.turn.number, move: moves[0] });
    const last = view.observation.history.at(-1);
    console.log(last?.move, last?.result);
  } else {
    view = await call(`/view?after=${view.version}`, token); // it answers when someone else has moved
  }
}
console.log(`The end: ${view.observation.outcome?.reason}`);
