// The page: its tabs, and the two loops that follow the run and draw it.

/** @import { State, Subject } from "./api.js" */
/** @import { Frame, Mount, Run } from "./picture.d.ts" */
import { address, BESIDE, RUN } from "./address.js";
import { Channels, control, Frames, get, isOver, Unreachable } from "./api.js";
import { mountBlocks } from "./blocks.js";
import { Clock } from "./clock.js";
import { h, render } from "./dom.js";
import { banners, stage } from "./header.js";
import { mountOverview } from "./overview.js";
import { mountPhases } from "./phases.js";
import { Playhead } from "./playhead.js";
import { Plots } from "./plots.js";
import { mountStudy } from "./study.js";
import { Transport } from "./transport.js";

const POLL_MS = 30;
const IDLE_POLL_MS = 250;
/** A program that takes longer to tell its state counts as cut off. */
const PATIENCE_MS = 5000;
/** Even when nothing is written, waits grow and modules come and go. */
const REFRESH_MS = 500;

const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {[Subject, State]} */
const [subject, firstState] = await Promise.all([get("subject"), get("state")]).catch((error) => {
  render(part("banners"), h("p", {}, error.message));
  throw error;
});
const head = new Playhead(firstState, subject.isLive, (action, details) => {
  control(action, details).then(refresh).catch(complain);
});
const clock = new Clock(subject.start, subject.zone);
const transport = new Transport(
  part("transport"),
  /** @type {HTMLDialogElement} */ (part("keys")),
  head,
);
const channels = new Channels();
const failure = subject.study?.runs.find(({ name }) => name === RUN)?.error;
let [isCutOff, complaint, drawn] = [false, failure ? `This run has failed: ${failure}` : "", ""];
/** @type {Frame} */
let frame = { step: 0, time: 0, blocks: {} };

/** @type {Run} */
const run = {
  isLive: () => head.isLive,
  parameters: subject.parameters,
  messages: (channel) => channels.messages(channel, head.state),
  series: async (block, path, from, to) => {
    const name = path ? `${block}.${path}` : block;
    return to < 0 ? [] : get("series", { name, from: Math.max(0, from), to, at: frame.step });
  },
  plot: (element, names) => plots.draw(element, names, frame),
  upload: (block, content) => control("upload", { block, content }).catch(complain),
  seek: (step) => head.seek(step),
  mark: (marks) => {
    transport.marks = marks;
  },
  remember: (name, value) => address.set(name, ...(value ? [value] : [])),
  recall: (name) => address.get(name) ?? "",
  redraw: () => {
    drawn = "";
  },
};
const plots = new Plots(head, clock, run.redraw);

const { study } = subject;
const hasSteps = !study || RUN !== "";
/** @type {(Mount | false | null)[]} */
const mounts = [
  study && ((element) => mountStudy(element, run, study)),
  await loadPicture(),
  hasSteps && ((element) => mountOverview(element, run, { head, plots, subject })),
  hasSteps && ((element) => mountBlocks(element, run, plots)),
  subject.hasKernel && ((element) => mountPhases(element, head)),
];
const pages = mounts.flatMap((mount) => {
  if (!mount) return [];
  const element = part("pages").appendChild(document.createElement("section"));
  const picture = mount(element, run);
  return { element, picture, tab: picture.title.toLowerCase(), frames: new Frames() };
});

/** Two runs are told apart in the overview. */
function shownPage() {
  const tab = address.get("tab") ?? (head.other && "overview");
  return pages.find((page) => page.tab === tab) ?? pages[0];
}

/** @returns {Promise<Mount | null>} */
async function loadPicture() {
  if (subject.picture.includes("style.css")) {
    document.head.append(h("link", { rel: "stylesheet", href: "picture/style.css" }));
  }
  const script = "./picture/main.js";
  return subject.picture.length ? ((await import(script).catch(complain))?.default ?? null) : null;
}

/** @param {unknown} error @returns {undefined} */
function complain(error) {
  if (error instanceof Unreachable) {
    isCutOff = true;
  } else {
    complaint = String(error);
    console.error(error);
  }
}

async function refresh() {
  head.state = await get("state", {}, AbortSignal.timeout(PATIENCE_MS));
  const name = BESIDE ?? head.state.second;
  if (name) head.other = { name, ...(await get("state", { run: name })) };
  isCutOff = false;
}

function drawHeader() {
  const title = [subject.title ?? pages[0].picture.title, subject.seed && `seed ${subject.seed}`];
  const tabs = pages.map((page) => {
    const onclick = () => {
      address.set("tab", page.tab);
      run.redraw();
    };
    return h("button", { "aria-pressed": page === shownPage(), onclick }, page.picture.title);
  });
  const [name, situation] = [
    title.filter(Boolean).join(", "),
    { state: head.state, isLive: subject.isLive, isCutOff, complaint },
  ];
  document.title = `${name} · FUSS`;
  render(
    part("header"),
    h("h1", {}, h("b", {}, "FUSS"), h("span", {}, name)),
    h("nav", { class: "tabs", "aria-label": "Views" }, tabs),
    stage(situation),
  );
  render(part("banners"), banners(situation));
}

/** It draws the header too, which a frame that hangs must not hold up. */
async function follow() {
  for (;;) {
    await refresh().catch(complain);
    drawHeader();
    const isQuiet = isCutOff || head.isOver || head.state.stage === "paused";
    await new Promise((resolve) => setTimeout(resolve, isQuiet ? IDLE_POLL_MS : POLL_MS));
  }
}

/** One frame at a time. Those that there is no time for are skipped. */
async function animate() {
  for (let then = performance.now(); ; ) {
    const now = await new Promise(requestAnimationFrame);
    if (!isCutOff) head.advance(Math.min(Math.max(0, now - then), 500) / 1000);
    then = now;
    const { step, state, other, isLive, isPlaying, speed } = head;
    const beat = isOver(other ?? state) ? "" : Math.floor(now / REFRESH_MS);
    const scene = [
      step,
      state.cursor,
      state.stage,
      other?.stage,
      isLive,
      isPlaying,
      speed,
      beat,
      isCutOff,
    ].join();
    if (scene === drawn) continue;
    drawn = scene;
    if (!isCutOff) await drawFrame(step).catch(complain);
    drawHeader();
    transport.draw(clock.tell(frame.time));
    address.set("step", ...(isLive || !hasSteps ? [] : [head.wish]));
  }
}

/** @param {number} step */
async function drawFrame(step) {
  const { element, picture, frames, tab } = shownPage();
  frame = await frames.at(step, picture.blocks());
  for (const page of pages) page.element.hidden = page.element !== element;
  part("transport").hidden = tab === "study";
  await picture.draw(frame);
  element.dataset.step = String(step);
}

addEventListener("resize", run.redraw);
// A pointer gets a title by resting on something, and the keyboard gets it here.
for (const type of ["focusin", "focusout"]) {
  addEventListener(type, () => {
    part("tip").textContent = document.querySelector("[data-tip]:focus-visible")?.ariaLabel ?? "";
  });
}
follow();
animate();
