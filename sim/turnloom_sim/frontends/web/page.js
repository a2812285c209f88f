// Sends taps, shows what comes back, and plays its cues. It knows no game.
const scene = document.getElementById("scene");
const notice = document.getElementById("notice");
const still = matchMedia("(prefers-reduced-motion: reduce)");
const BETWEEN_TICKS = 450;
const WAIT_TIME = 10_000; // how long the server holds a request that waits for a change
const ANSWER_TIME = 4000;
const LONG_ANSWER_TIME = 120_000;
const RETRY_TIME = 1000;
const GUARD_TIME = 1000;
const SHIELD_TIME = 400; // longer than the gap in a double tap
const shield = document.getElementById("shield");
let queue = Promise.resolve();
let unanswered = 0;
let nextTick;
let hideNotice;
let endGuard;
let endShield;
let seen;
let dialogs = 0; // counts each appearance, change and closing
let lastAct;
let last = {}; // the latest reply, which says whether to tick or to wait
let waiting; // aborts the request that waits for a change
let isAway = false;
let patience = 1;
let clockEnds;

// A seat's secret link has its token after the #, which a browser sends nowhere by itself. A bundle has its own `ask`.
const isServed = !globalThis.ask;
globalThis.ask ??= async (request, aborter = new AbortController()) => {
  const headers = { "Content-Type": "application/json" };
  if (location.hash) headers.Authorization = `Bearer ${location.hash.slice(1)}`;
  // Only a hosted seat is always answered at once: elsewhere a bot may think, or be compiled, within the request.
  const limit = request?.wait ? WAIT_TIME + ANSWER_TIME : location.hash ? ANSWER_TIME * patience : LONG_ANSWER_TIME;
  const timer = setTimeout(() => aborter.abort(), limit);
  try {
    const { signal } = aborter;
    const reply = await fetch(location.pathname, { method: "POST", headers, body: JSON.stringify(request), signal });
    if (reply.headers.get("Content-Type")?.includes("json")) return { status: reply.status, ...(await reply.json()) };
    return { status: reply.status, detail: await reply.text() };
  } finally {
    clearTimeout(timer);
  }
};

// In order, and never held up by an animation.
function send(request, point) {
  const [sentAt, sentUnder, what] = [performance.now(), dialogs, request?.tap ?? request?.press];
  if (isAway && unanswered) return; // or a burst of impatient taps would be played later, unseen
  clearTimeout(nextTick);
  waiting?.abort();
  waiting = null;
  unanswered++;
  markBusy();
  queue = queue.then(async () => {
    const isEcho = what && what === lastAct?.what && sentAt < lastAct.at + SHIELD_TIME;
    if (!what || (sentUnder === dialogs && !isEcho)) await exchange(request, sentAt, what, point);
    unanswered--;
    markBusy();
    if (!unanswered) follow();
  });
}

// Asks until it is answered. The server does a tap only once, however often it arrives.
async function exchange(request, sentAt, what, point) {
  let reply;
  for (let tries = 0; ; tries++) {
    patience = Math.min(1 + tries / 2, 6); // a slow link must get through in the end
    reply = await ask(request || last.waits ? { ...request, seen, again: tries > 0 } : null).catch(() => ({}));
    isAway = isServed && !reply.html && (!reply.status || reply.status > 500 || reply.status === 429);
    if (!isAway) break;
    say(reply.status === 429 ? reply.detail : "The server does not answer. Trying again…", true);
    await new Promise((resolve) => setTimeout(resolve, RETRY_TIME));
  }
  last = reply;
  if (!reply.html) return say(reply.detail ?? "The game does not answer.", true);
  if (what) lastAct = reply.acted ? { what, at: sentAt } : null;
  if (reply.acted && point) raiseShield(point);
  show(reply);
}

// Keeps up with a game that moves by itself: by waiting for its next change, or else by ticks.
async function follow() {
  if (last.ticking) nextTick = setTimeout(send, Math.max(BETWEEN_TICKS, 1000 * last.pause), {});
  if (!last.waits) return;
  const own = (waiting = new AbortController());
  const reply = await ask({ wait: true, seen }, own).catch(() => ({}));
  if (own !== waiting) return;
  if (!reply.html) return void (nextTick = setTimeout(send, reply.status === 429 ? 5 * RETRY_TIME : BETWEEN_TICKS, {}));
  show((last = reply));
  follow();
}

function showClock() {
  const [timer, left] = [scene.querySelector("[role=timer]"), Math.max(0, clockEnds - performance.now()) / 1000];
  const text = `${Math.floor(left / 60)}:${String(Math.floor(left % 60)).padStart(2, "0")} left.`;
  if (timer && timer.textContent !== text) timer.textContent = text;
}

// It takes the second half of a double tap: all over the page, or only at a point.
function raiseShield(point) {
  const box = point && `left:${point[0] - 16}px;top:${point[1] - 16}px;width:32px;height:32px`;
  if (box && isShielded()) return;
  Object.assign(shield, { hidden: false, style: box ?? "" });
  clearTimeout(endShield);
  endShield = setTimeout(lowerShield, SHIELD_TIME);
  markBusy();
}

function lowerShield() {
  shield.hidden = true;
  markBusy();
}

function markBusy() {
  scene.setAttribute("aria-busy", unanswered > 0 || isShielded());
}

function isShielded() {
  return !shield.hidden && !shield.style.width;
}

shield.addEventListener("pointerdown", () => isShielded() && raiseShield());
shield.addEventListener("mousedown", (event) => event.preventDefault()); // so that the focus stays
document.getElementById("help").addEventListener("toggle", ({ newState }) => newState === "closed" && raiseShield());
document.addEventListener("keydown", (event) => {
  if (!isShielded() || !["Enter", " ", "Escape"].includes(event.key)) return lowerShield();
  if (event.key === " " && event.target.matches("label.text input")) return;
  event.preventDefault();
  event.stopPropagation();
  raiseShield();
}, true);

function dialogShown() {
  const parts = scene.querySelectorAll("#dialog form, #dialog [data-press]");
  return [...parts].map(({ dataset }) => dataset.part ?? dataset.press).join();
}

function show({ html, cues, stamp }) {
  if (notice.dataset.lasting) say("");
  seen = stamp;
  const dialogBefore = dialogShown();
  const ghosts = cues.map((cue) => cue.to && !still.matches && ghostOf(find(cue.part)));
  const before = [scene.querySelector("#dialog form"), scene.querySelector("[data-current]")];
  const focused = document.activeElement.closest("[data-tap]")?.getBoundingClientRect();
  const fresh = document.createElement("template");
  fresh.innerHTML = html;
  morph(scene, fresh.content);
  clockEnds = performance.now() + 1000 * scene.querySelector("[role=timer]")?.dataset.seconds;
  showClock();
  if (dialogShown() !== dialogBefore) {
    dialogs++;
    raiseShield();
  }
  cues.forEach((cue, index) => play(cue, ghosts[index]));
  const [form, current] = [scene.querySelector("#dialog form"), scene.querySelector("[data-current]")];
  if (form?.matches("[data-guarded]") && (form !== before[0] || endGuard)) guard(form);
  else if (form && form !== before[0]) focusOn(form);
  else if (focused && document.activeElement === document.body) nearest(focused, [0, 0])?.focus({ preventScroll: true });
  if (current !== before[1]) current?.scrollIntoView({ block: "nearest" });
}

function focusOn(form) {
  form.querySelector("label.text input, [type=submit]")?.focus({ preventScroll: true });
}

// The dialog's button uncovers a secret. It wakes only after a quiet moment, so no tap or key meant for the last
// screen can press it.
function guard(form) {
  const buttons = form.querySelectorAll("button");
  for (const button of buttons) button.disabled = true;
  clearTimeout(endGuard);
  endGuard = setTimeout(() => {
    endGuard = null;
    for (const button of buttons) button.disabled = false;
    focusOn(form);
  }, GUARD_TIME);
}

for (const kind of ["keydown", "pointerdown"]) {
  document.addEventListener(kind, () => {
    const form = endGuard && scene.querySelector("[data-guarded]");
    if (form) guard(form);
  }, true);
}

// Keeps the nodes that stay, so that focus, typed text and a tap under way all survive.
function morph(old, fresh) {
  const keyOf = (node) => node.nodeName + (node.id || node.dataset?.tap || node.dataset?.part || node.dataset?.press || "");
  const spare = new Map();
  for (const node of old.childNodes) spare.get(keyOf(node))?.push(node) ?? spare.set(keyOf(node), [node]);
  const nodes = [...fresh.childNodes].map((node) => update(spare.get(keyOf(node))?.shift(), node));
  for (const unused of spare.values()) unused.forEach((node) => node.remove());
  nodes.forEach((node, index) => old.childNodes[index] === node || old.insertBefore(node, old.childNodes[index] ?? null));
}

function update(kept, node) {
  if (!kept || kept.isEqualNode(node)) return kept ?? node;
  if (kept.nodeType !== Node.ELEMENT_NODE) return Object.assign(kept, { data: node.data });
  for (const name of kept.getAttributeNames()) if (!node.hasAttribute(name) && name !== "open") kept.removeAttribute(name);
  for (const { name, value } of node.attributes) kept.setAttribute(name, value);
  morph(kept, node);
  return kept;
}

function find(part) {
  return part && scene.querySelector(`[data-tap="${CSS.escape(part)}"], [data-part="${CSS.escape(part)}"]`);
}

function say(text, lasting) {
  clearTimeout(hideNotice);
  notice.textContent = text;
  notice.dataset.lasting = lasting ? "yes" : "";
  if (text && !lasting) hideNotice = setTimeout(say, 2500 + 30 * text.length, "");
}

const SHAKE = { translate: ["0 0", "-5px 0", "5px 0", "-4px 0", "3px 0", "0 0"] };
const EFFECTS = {
  shake: SHAKE,
  refused: SHAKE,
  flip: { scale: ["0 1", "1 1"] },
};
const PULSE = { scale: [1, 1.1, 1, 1.1, 1] }; // for a cue of the game's own

function play(cue, ghost) {
  if (cue.text) say(cue.text);
  if (ghost) return fly(ghost, find(cue.to), cue.name === "break");
  const part = find(cue.part);
  if (!part || still.matches) return;
  // A part of an SVG is placed by its own transform, so its children move instead.
  for (const each of part instanceof SVGGElement ? part.children : [part]) each.animate(EFFECTS[cue.name] ?? PULSE, 320);
}

// A copy of a part that is about to leave.
function ghostOf(part) {
  if (!part) return null;
  let ghost = part.cloneNode(true);
  for (const name of ["data-tap", "data-part", "data-tile", "transform", "tabindex"]) ghost.removeAttribute(name);
  if (part instanceof SVGGElement) {
    const { x, y, width, height } = part.getBBox();
    const frame = part.ownerSVGElement.cloneNode(false);
    frame.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
    frame.append(ghost);
    ghost = frame;
  }
  ghost.classList.add("ghost");
  ghost.ariaHidden = true;
  Object.assign(ghost.style, boxOf(part));
  return ghost;
}

function boxOf(part) {
  const box = part.getBoundingClientRect();
  return Object.fromEntries(["left", "top", "width", "height"].map((side) => [side, `${box[side]}px`]));
}

function fly(ghost, target, breaks) {
  if (!target) return;
  const there = { ...boxOf(target), opacity: 1, scale: 1 };
  const frames = [{ ...there, offset: breaks ? 0.55 : 1 }, ...(breaks ? [{ ...there, opacity: 0, scale: 1.6 }] : [])];
  document.body.append(ghost);
  if (!breaks) target.animate({ opacity: [0, 0] }, 240);
  ghost.animate(frames, { duration: breaks ? 480 : 240, easing: "ease-out" }).onfinish = () => ghost.remove();
}

// The closest part that can take the focus: in a direction, or in any if that is [0, 0].
function nearest(from, [dx, dy]) {
  const cost = (part) => {
    const to = part.getBoundingClientRect();
    const [x, y] = [(to.left + to.right - from.left - from.right) / 2, (to.top + to.bottom - from.top - from.bottom) / 2];
    const ahead = dx || dy ? x * dx + y * dy : 5;
    return ahead > 4 ? Math.hypot(x, y) + 2 * Math.abs(x * dy + y * dx) : Infinity;
  };
  const parts = [...scene.querySelectorAll("main:not([inert]) :is(button, [tabindex])[data-tap]")];
  return parts.filter((part) => cost(part) < Infinity).sort((one, other) => cost(one) - cost(other))[0];
}

// Where Enter confirms, it must not repeat whatever was last clicked or focused.
function freeEnter() {
  if (scene.querySelector('main:not([inert]) [data-key="Enter"]')) document.activeElement.blur();
}

scene.addEventListener("click", ({ target, detail, clientX, clientY }) => {
  const { tap, press } = target.closest("[data-tap], [data-press]:not([type=submit])")?.dataset ?? {};
  if (tap || press) send({ tap, press }, detail ? [clientX, clientY] : undefined);
  if ((tap || press) && detail) freeEnter();
});

scene.addEventListener("submit", (event) => {
  event.preventDefault();
  const fields = Object.fromEntries(new FormData(event.target));
  const press = event.target.querySelector("[type=submit][data-press]")?.dataset.press;
  send(press ? { press, fields } : { tap: `${event.target.dataset.part} ${fields.text}` });
  if (!press) event.target.reset();
});

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  // A held key would run through one dialog after another, and uncover the next player's secrets.
  if (event.repeat && (key === "Enter" || (key === " " && !target.matches("input")))) return event.preventDefault();
  if (key === "Escape") scene.querySelector('[data-press="back"]')?.click();
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest("form") || document.querySelector(":popover-open")) return;
  const focused = target.closest("[data-tap], button, a");
  let tapped = scene.querySelector(`main:not([inert]) [data-tap][data-key="${CSS.escape(key)}" i]`);
  if (ARROWS[key]) {
    nearest(target.getBoundingClientRect(), focused ? ARROWS[key] : [0, 0])?.focus();
  } else if (focused && (key === "Enter" || key === " ")) {
    if (!focused.dataset.tap) return;
    tapped = focused;
  } else if (tapped) {
    freeEnter();
  } else return;
  event.preventDefault();
  if (tapped && !event.repeat) send({ tap: tapped.dataset.tap });
});

matchMedia("(orientation: landscape)").onchange = () => scene.querySelector("[data-current]")?.scrollIntoView({ block: "nearest" });
addEventListener("hashchange", () => location.reload()); // another seat's link
document.addEventListener("visibilitychange", () => document.hidden || send(null));
setInterval(showClock, 250);
send(null);
