// A bot in JavaScript, for any game:  sim run eram --bot "cmd:node examples/bot.js"
// It matches where it can, and otherwise moves at random.
const lines = require("node:readline").createInterface({ input: process.stdin });
let state = 1;

// Seeded, so that a run repeats: the Park-Miller generator.
const below = (count) => (state = (state * 48271) % 2147483647) % count;

lines.on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "start") {
    state = (message.seed % 2147483646) + 1;
    console.log(JSON.stringify({ ready: true }));
  } else {
    const matches = message.actions.filter((move) => move.startsWith("match"));
    const choices = matches.length ? matches : message.actions;
    console.log(JSON.stringify({ move: choices[below(choices.length)] }));
  }
});
