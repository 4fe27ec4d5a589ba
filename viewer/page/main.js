// The page: its tabs, and the two loops that follow the run and draw it.

/** @import { State } from "./api.js" */
/** @import { Mount, Run } from "./picture.d.ts" */
import { Channels, control, Frames, get, Unreachable } from "./api.js";
import { mountBlocks } from "./blocks.js";
import { h, render } from "./dom.js";
import { mountPhases } from "./phases.js";
import { Playhead } from "./playhead.js";
import { Transport } from "./transport.js";

const POLL_MS = 30;
const IDLE_POLL_MS = 250;
/** Even when nothing is written, waits grow and modules come and go. */
const REFRESH_MS = 500;
const STAGES = {
  gathering: "Waiting for modules",
  running: "Running",
  paused: "Paused",
  ended: "Ended",
  failed: "Failed",
};

const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const head = new Playhead(await get("state"), (action, details) => {
  control(action, details).then(refresh).catch(complain);
});
const transport = new Transport(
  part("transport"),
  /** @type {HTMLDialogElement} */ (part("keys")),
  head,
);
const channels = new Channels();
let [isGone, complaint, drawn, time] = [false, "", "", 0];

/** @type {Run} */
const run = {
  isLive: () => head.isLive,
  messages: (channel) => channels.messages(channel, head.state),
  series: async (block, path, from, to) =>
    to < 0 ? [] : get("series", { block, path, from: Math.max(0, from), to }),
  upload: (block, content) => control("upload", { block, content }).catch(complain),
  seek: (step) => head.seek(step),
  mark: (marks) => {
    transport.marks = marks;
  },
  redraw: () => {
    drawn = "";
  },
};

/** @type {Mount[]} */
const mounts = [
  ...(await loadPicture()),
  (element) => mountPhases(element, head),
  (element) => mountBlocks(element, run, head),
];
const pages = mounts.map((mount) => {
  const element = part("pages").appendChild(document.createElement("section"));
  return { element, picture: mount(element, run), frames: new Frames() };
});
const named = pages.find(({ picture }) => `#${picture.title.toLowerCase()}` === location.hash);
let shown = named ?? pages[0];

/** @returns {Promise<Mount[]>} */
async function loadPicture() {
  const files = head.state.picture;
  if (files.includes("style.css")) {
    document.head.append(h("link", { rel: "stylesheet", href: "picture/style.css" }));
  }
  const script = "./picture/main.js";
  return files.length
    ? import(script).then(
        (module) => [module.default],
        (error) => complain(error) ?? [],
      )
    : [];
}

/** @param {unknown} error @returns {undefined} */
function complain(error) {
  if (error instanceof Unreachable) isGone = true;
  else complaint = String(error);
  if (!isGone) console.error(error);
}

async function refresh() {
  head.state = await get("state");
}

/** @param {State} state */
function drawHeader({ title, stage, fromFile, outcome, warning }) {
  document.title = `${title} · FUSS`;
  const tabs = pages.map((page) => {
    page.element.hidden = page !== shown;
    const onclick = () => {
      shown = page;
      history.replaceState(null, "", `#${page.picture.title.toLowerCase()}`);
      run.redraw();
    };
    return h("button", { "aria-pressed": page === shown, onclick }, page.picture.title);
  });
  const status =
    fromFile && stage !== "failed" ? (head.isOver ? "File" : "Reading") : STAGES[stage];
  render(
    part("header"),
    h("h1", {}, h("b", {}, "FUSS"), h("span", {}, title)),
    h("nav", { class: "tabs", "aria-label": "Views" }, tabs),
    h(
      "span",
      { id: "stage", class: `stage ${isGone ? "" : stage}`, title: outcome },
      isGone ? "Gone" : status,
    ),
  );
  const banners = [
    isGone && "The program has ended, so this page can show nothing more.",
    stage === "failed" && `The run has failed: ${outcome}`,
    warning,
    complaint,
  ];
  render(
    part("banners"),
    banners.filter(Boolean).map((text) => h("p", {}, text)),
  );
}

async function follow() {
  while (!isGone) {
    const isQuiet = head.isOver || head.state.stage === "paused";
    await new Promise((resolve) => setTimeout(resolve, isQuiet ? IDLE_POLL_MS : POLL_MS));
    await refresh().catch(complain);
  }
}

/** One frame at a time. Those that there is no time for are skipped. */
async function animate() {
  for (let then = performance.now(), isLast = false; !isLast; ) {
    const now = await new Promise(requestAnimationFrame);
    isLast = isGone;
    head.advance(Math.min(Math.max(0, now - then), 500) / 1000);
    then = now;
    const { step, state, isLive, isPlaying, speed, isOver } = head;
    const beat = isOver ? "" : Math.floor(now / REFRESH_MS);
    const scene = [
      step,
      state.cursor,
      state.stage,
      state.warning,
      isLive,
      isPlaying,
      speed,
      beat,
      isGone,
    ].join();
    if (scene === drawn) continue;
    drawn = scene;
    if (!isGone) await drawFrame(step).catch(complain);
    drawHeader(head.state);
    transport.draw(time);
  }
}

/** @param {number} step */
async function drawFrame(step) {
  const { element, picture, frames } = shown;
  const frame = await frames.at(step, picture.blocks());
  await picture.draw(frame);
  element.dataset.step = String(step);
  time = frame.time;
}

follow();
animate();
