"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const levels = data.levels;
const $ = (id) => document.getElementById(id);
const percent = (rate) => (rate == null ? "–" : Math.round(100 * rate) + "%");
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const keeping = (counts) => (counts && sum(counts) ? counts[0] / sum(counts) : null);
const doubt = (level) => (level.ok ? level.flags.join(", ") : "invalid");
const interval = (level) => (level.low == null ? "" : `${Math.round(100 * level.low)}–${percent(level.high)}`);
const capital = (name) => name[0].toUpperCase() + name.slice(1);
const isOn = (id) => $(id).ariaPressed === "true";
let chosen, games, steps = [], playing = null;

// Text from the designer's files is only ever set as text. The markup built here holds numbers alone.
function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

async function unpack(level) {
  if (!level.board) return { svg: "", steps: [], losing: [] };
  const bytes = Uint8Array.from(atob(level.board), (letter) => letter.charCodeAt(0));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

// The curve

function drawCurves() {
  if ($("curve")) ["curve", "spread"].map($).forEach(drawCurve);
}

function drawCurve(svg) {
  const first = Math.max(0, Math.min(levels.indexOf(chosen) - 25, levels.length - 50));
  const shown = isOn("zoom") ? levels.slice(first, first + 50) : levels;
  const { width, height } = svg.getBoundingClientRect();
  const gap = (width - 50) / shown.length;
  const x = (index) => 42 + gap * (index + 0.5);
  const y = (rate) => 8 + (height - 30) * (1 - Math.min(1, Math.max(0, rate)));
  const path = (name, pieces, size = 1) => `<path class="${name}" stroke-width="${size}" d="${pieces.join("")}"/>`;
  const each = (key, piece) => shown.flatMap((level, index) => (level[key] == null ? [] : [piece(level, x(index))]));
  const edge = (offset) => each("target", (level, at) => `${at} ${y(level.target + offset)}L`);
  const line = (points) => (points.length ? ["M", points.join("").slice(0, -1)] : []);
  const stride = [1, 2, 5, 10, 25, 50, 100, 250, 500, 1000, 5000].find((count) => count * gap > 70);
  const parts = svg.id === "curve" ? [path("band", line([...edge(data.tolerance), ...edge(-data.tolerance).reverse()]))] : [];
  for (const rate of [0, 0.25, 0.5, 0.75, 1]) {
    parts.push(path("grid", [`M42 ${y(rate)}H${width}`]));
    parts.push(`<text x="36" y="${y(rate) + 4}" text-anchor="end">${percent(rate)}</text>`);
  }
  shown.forEach((level, index) => {
    if (index === 0 || (index + 1) % stride === 0) {
      parts.push(`<text x="${x(index)}" y="${height - 4}" text-anchor="middle">${level.level}</text>`);
    }
  });
  const marked = (level, at) => (level.flags.length ? `M${at} ${y(level.win_rate) - 6}l6 6-6 6-6-6Z` : "");
  const dots = (name, key) => path(name, each(key, (level, at) => `M${at} ${y(level[key])}h0`), gap > 6 ? 7 : 3.4);
  const bySkill = data.skills.map((name) => dots(`rate ${name}`, isOn("tools") ? `${name}_with_tools` : name));
  parts.push(...(svg.id === "spread" ? bySkill : [
    path("target", line(edge(0)), gap > 6 ? 1.5 : 0.6),
    path("interval", each("low", (level, at) => `M${at} ${y(level.low)}V${y(level.high)}`), Math.min(3, gap * 0.6)),
    dots("rate", "win_rate"),
    path("flag", each("win_rate", marked)),
  ]), path("chosen", [`M${x(shown.indexOf(chosen))} ${y(1)}V${y(0)}`]));
  svg.innerHTML = parts.join("");
  svg.onclick = (event) => {
    const level = shown[Math.floor((event.clientX - svg.getBoundingClientRect().left - 42) / gap)];
    if (level) choose(level, true);
  };
}

// The table and the sheet of boards

const hasIds = levels.some((level) => level.id), hasChanges = levels.some((level) => level.change);
// `minor` columns are left out on a phone, so that the flags stay in view.
const columns = [
  { name: "Level", value: (level) => level.level },
  { name: "Id", value: (level) => level.id ?? "", text: true, minor: true, unless: !hasIds },
  { name: "Template", value: (level) => level.template, text: true },
  { name: "Tiles", value: (level) => level.tiles, minor: true, unless: hasChanges },
  { name: "Target", value: (level) => level.target, format: percent, minor: true },
  { name: data.player === "greedy" ? "Greedy" : "Win rate", value: (level) => level.win_rate, format: percent },
  { name: "Interval", value: (level) => level.low, format: (_, level) => interval(level) || "–", minor: true, unless: hasIds },
  ...data.skills.map((name) => ({ name: capital(name), value: (level) => level[name], format: percent, minor: true, unless: hasChanges })),
  { name: "Lost at", value: (level) => level.lost_at, format: percent, minor: true, unless: hasIds, about: `The share of the board that is cleared when ${data.player} loses, at the median` },
  { name: "Change", value: (level) => level.change, key: (level) => -Boolean(level.change), text: true, unless: !hasChanges },
  { name: "Flags", value: doubt, key: (level) => (level.ok ? -level.flags.length : -9) - Boolean(level.change) / 2, text: true },
].filter((column) => !column.unless);
const classesOf = (column) => `${column.text ? "text" : ""} ${column.minor ? "minor" : ""}`;

function sortBy(column) {
  const sign = column.heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of columns) other.heading.ariaSort = null;
  column.heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const key = (level) => (column.key ?? column.value)(level) ?? -1;
  const sorted = [...levels].sort((a, b) => sign * ((key(a) > key(b)) - (key(a) < key(b))));
  $("table").tBodies[0].replaceChildren(...sorted.map((level) => level.row));
  $("sheet").replaceChildren(...sorted.map((level) => level.card));
  return sorted;
}

function buildList() {
  // A board is drawn only while it is in view, so the page opens at once however many there are.
  const inView = new IntersectionObserver((entries) => entries.forEach(async ({ target, isIntersecting }) => {
    target.inView = isIntersecting;
    const svg = isIntersecting ? (await unpack(target.level)).svg : "";
    target.innerHTML = target.inView ? svg : "";
  }));
  for (const column of columns) {
    column.heading = $("table").tHead.rows[0].appendChild(element("th", "", classesOf(column)));
    column.heading.append(Object.assign(element("button", column.name), { title: column.about ?? "" }));
    column.heading.onclick = () => sortBy(column);
  }
  for (const level of levels) {
    level.row = Object.assign(element("tr"), { tabIndex: 0 });
    for (const column of columns) {
      level.row.append(element("td", (column.format ?? String)(column.value(level), level), classesOf(column)));
    }
    level.card = element("button", `${level.level} · ${level.template} ${doubt(level)}`, doubt(level) ? "flagged" : "");
    level.card.prepend(Object.assign(element("span"), { level }));
    inView.observe(level.card.firstChild);
    level.row.onfocus = () => choose(level);
    level.row.onclick = level.card.onclick = () => {
      choose(level);
      if ($("viewer").offsetTop > $("list").offsetTop) $("viewer").scrollIntoView();  // it lies below, as on a phone
    };
  }
}

// The viewer

async function choose(level, scroll = false) {
  if (level === chosen) return;
  for (const part of ["row", "card"]) {
    chosen?.[part].classList.remove("chosen");
    level[part].classList.add("chosen");
  }
  const shown = $("table").hidden ? level.card : level.row, list = document.querySelector(".scroll");
  if (scroll) list.scrollTop += shown.getBoundingClientRect().top - list.getBoundingClientRect().top - 120;
  if (chosen) history.replaceState(null, "", `#level=${level.level}`);
  chosen = level;
  drawCurves();
  showFacts(level);
  const board = await unpack(level);
  if (level !== chosen) return;
  games = board;
  $("board").innerHTML = board.svg;
  for (const tile of $("board").querySelectorAll(".eram-tile")) tile.dataset.first = tile.classList.value;
  $("show-loss").disabled = !level.fatal;
  showGame(isOn("show-loss") && Boolean(level.fatal));
}

function showGame(losing) {
  const fatal = chosen.fatal;
  $("show-win").ariaPressed = String(!losing);
  $("show-loss").ariaPressed = String(losing);
  $("fatal").textContent = !fatal ? "" : `The move that loses most often: ${fatal.move}. After moving ${fatal.move.startsWith("match") ? "one of these tiles" : "this tile"},
    ${fatal.games} of the ${fatal.player} player’s ${fatal.studied} lost games could no longer be won.`;
  steps = losing ? games.losing : games.steps;
  $("step").max = steps.length;
  pause();
  goTo(losing ? steps.length - 1 : 0);
}

function showFacts(level) {
  const list = (id, rows) => $(id).replaceChildren(...rows.flatMap(([name, value]) => [element("dt", name), element("dd", value)]));
  $("name").textContent = `Level ${level.level} · ${level.id ?? level.template} · ${level.tiles} tiles`;
  $("digest").textContent = level.digest ?? "";
  const said = {
    "duplicate": `the same board as level ${level.duplicate_of}`, "off-target": "off its target", "not-locked": "not locked",
    "spike": "much harder than its neighbours", "trap": "more skill does worse", "no-skill": "skill makes no difference",
  };
  $("notes").textContent = [...level.faults, ...level.flags.map((flag) => said[flag]), level.advice, level.change].filter(Boolean).join("; ");
  list("rates", [
    ["Target", percent(level.target)],
    [capital(data.player), percent(level.win_rate) + (interval(level) && ` (${interval(level)})`)],
    ...data.skills.map((name) => [capital(name), `${percent(level[name])} (${percent(level[`${name}_with_tools`])})`]),
  ]);
  const names = { singles: "With the tray", pairs: "Pairs only" };
  list("openings", Object.keys(names).filter((rule) => level.openings[rule]).map((rule) => {
    const counts = level.openings[rule];
    return [names[rule], `${counts[0]} of ${sum(counts)}` + (counts[2] ? ` (${counts[2]} undecided)` : "")];
  }));
  const bots = data.skills.filter((bot) => level.losses[bot]);
  const most = Math.max(0, ...bots.flatMap((bot) => level.losses[bot]));
  if (!most) return void ($("losses").textContent = bots.length ? "Nobody lost a game." : "No games were played.");
  const bars = bots.flatMap((bot, side) => [
    `<rect class="${bot}" x="${115 + side * 62}" y="2" width="9" height="9"/><text x="${128 + side * 62}" y="10">${bot}</text>`,
    ...level.losses[bot].map((share, bin) => `<rect class="${bot}" x="${bin * 30 + 2 + side * 9}" y="${110 - (90 * share) / most}"
      width="8" height="${(90 * share) / most}"><title>${bot}: ${percent(share)} of their games</title></rect>`),
  ]);
  $("losses").innerHTML = `<svg viewBox="0 0 300 128" role="img" aria-label="Losses by the share of the board cleared">
    <path d="M0 20H300M0 110H300"/>${bars.join("")}<text y="14">${percent(most)} of games</text><text y="125">start</text>
    <text x="150" y="125" text-anchor="middle">half cleared</text><text x="300" y="125" text-anchor="end">end</text></svg>`;
}

function goTo(wanted) {
  const done = ($("step").value = Math.max(0, Math.min(wanted, steps.length)));
  const tiles = [];
  for (const tile of $("board").querySelectorAll(".eram-tile")) {
    tile.classList.value = tile.dataset.first;
    tiles[tile.dataset.tile] = tile.classList;
  }
  for (const step of steps.slice(0, done)) {
    for (const tile of step.tiles) step.gone ? tiles[tile].add("gone") : tiles[tile].remove("down");
    for (const tile of step.freed) tiles[tile].remove("blocked");
  }
  for (const tile of steps[done]?.tiles ?? []) tiles[tile].add(isOn("show-loss") && done === steps.length - 1 ? "fatal" : "next");
  const held = steps[done - 1]?.tray ?? [];
  $("tray").innerHTML = held.map((face) => `<svg viewBox="-22 -22 44 44"><use href="#${face}"/></svg>`).join("");
  $("move").value = steps[done] ? `${done + 1} of ${steps.length}: ${steps[done].move}` : isOn("show-loss") ? "It cannot be won" : steps.length ? "Cleared" : "No certificate";
  if (!steps[done]) pause();
}

function pause() {
  playing = clearInterval(playing);
  $("play").textContent = "Play";
}

const advance = (by) => goTo($("step").valueAsNumber + by);
$("back").onclick = () => advance(-1);
$("forward").onclick = () => advance(1);
$("step").oninput = () => advance(0);
$("play").onclick = () => {
  if (playing || !steps.length) return pause();
  if ($("step").valueAsNumber === steps.length) goTo(0);
  playing = setInterval(advance, 450, 1);
  $("play").textContent = "Pause";
};
document.onkeydown = (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && event.target.tagName !== "INPUT") advance(by);
};
$("filter").oninput = () => {
  // A level must lie in any one of the numbers and ranges, and have each of the other words.
  const words = $("filter").value.toLowerCase().replace(/(\d)\s*[-–]\s*(?=\d)/g, "$1-").split(/[\s,]+/).filter(Boolean);
  const isRange = (word) => /^\d+(-\d*)?$/.test(word);
  const ranges = words.filter(isRange).map((word) => word.split("-")).map(([first, last = first]) => [+first, +last || Infinity]);
  for (const level of levels) {
    const text = `${level.id ?? ""} ${level.template} ${doubt(level)} ${level.change}`.toLowerCase();
    const within = !ranges.length || ranges.some(([first, last]) => first <= level.level && level.level <= last);
    level.row.hidden = level.card.hidden = !(within && words.every((word) => isRange(word) || text.includes(word)));
  }
  $("no-match").hidden = levels.some((level) => !level.row.hidden);
};
for (const view of ["table", "sheet"]) {
  $("show-" + view).onclick = () => {
    for (const other of ["table", "sheet"]) {
      $(other).hidden = other !== view;
      $("show-" + other).ariaPressed = String(other === view);
    }
  };
}
if ($("zoom")) {
  $("zoom").hidden = levels.length <= 50;
  for (const id of ["zoom", "tools"]) {
    $(id).onclick = () => {
      $(id).ariaPressed = String(!isOn(id));
      drawCurves();
    };
  }
}
$("show-win").onclick = () => showGame(false);
$("show-loss").onclick = () => showGame(true);
window.onresize = drawCurves;
buildList();
const addressed = () => levels.find((level) => location.hash === `#level=${level.level}`);
window.onhashchange = () => addressed() && choose(addressed(), true);
const first = sortBy(columns.at(-1))[0];
choose(addressed() ?? first, Boolean(addressed()));
