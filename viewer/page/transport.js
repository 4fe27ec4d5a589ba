// The controls at the foot of the page, and their keys.

/** @import { Mark } from "./picture.d.ts" */
/** @import { Playhead } from "./playhead.js" */
import { h, render } from "./dom.js";
import { SPEEDS } from "./playhead.js";

const ICONS = {
  Play: "M8 5v14l11-7z",
  Pause: "M7 5h4v14H7zM13 5h4v14h-4z",
  "Step back": "M6 6h2v12H6zM18 6v12l-9-6z",
  "Step forward": "M16 6h2v12h-2zM6 6v12l9-6z",
};
const LEAP = 100;
/** A jump to a mark shows how it came about. */
const LEAD_IN = 30;
const KEYS = [
  ["Space", "Play or pause"],
  ["← →", "One step back or forward"],
  ["Shift ← →", `${LEAP} steps`],
  ["[ ]", "The mark before or after"],
  ["Home End", "The start, or the present"],
  ["− +", "Slower or faster"],
  ["Esc", "Stop following or inspecting"],
  ["?", "This list"],
];

export class Transport {
  /** @type {Mark[]} */
  marks = [];

  /** @param {HTMLElement} element @param {HTMLDialogElement} help @param {Playhead} head */
  constructor(element, help, head) {
    this.element = element;
    this.help = help;
    this.head = head;
    const rows = KEYS.flatMap(([keys, use]) => [h("dt", {}, h("kbd", {}, keys)), h("dd", {}, use)]);
    const close = h("button", { onclick: () => help.close() }, "Close");
    render(help, h("h2", {}, "Keys"), h("dl", {}, rows), close);
    addEventListener("keydown", (event) => this.#press(event));
    keepKeysAfterClicks();
  }

  /** @param {string} time That of the frame that is shown. */
  draw(time) {
    const { head } = this;
    const { first, last } = head.state;
    const share = (/** @type {number} */ step) =>
      (100 * (step - first)) / Math.max(1, last - first);
    const marks = this.marks.map(({ step, label, colour, major }) =>
      h("button", {
        class: major ? "mark major" : "mark",
        style: `left: ${share(step)}%; --colour: ${colour}`,
        title: label,
        "aria-label": label,
        tabindex: -1,
        onclick: () => this.#jump(step),
      }),
    );
    const slider = h("input", {
      type: "range",
      "aria-label": "Step",
      min: first,
      max: last,
      value: head.step,
      style: `--played: ${share(head.step)}%`,
      oninput: ({ target }) => head.seek(target.valueAsNumber),
    });
    const field = h("input", {
      id: "step",
      inputmode: "numeric",
      "aria-label": "Go to step",
      value: head.step,
      style: `width: ${String(last).length + 2}ch`,
      onfocus: ({ target }) => target.select(),
      onchange: ({ target }) => {
        const step = Number.parseInt(target.value.replace(/\D/g, ""), 10);
        if (step >= 0) head.standAt(step);
        target.blur();
      },
    });
    const speeds = [...new Set([...SPEEDS, head.speed])]
      .sort((a, b) => a - b)
      .map((speed) => {
        const label = speed === Infinity ? "Max" : `${speed}×`;
        return h("option", { value: speed, selected: speed === head.speed }, label);
      });
    render(
      this.element,
      h("div", { class: "timeline" }, slider, h("div", { class: "marks" }, marks)),
      h(
        "div",
        { class: "buttons" },
        button("Step back", () => head.nudge(-1)),
        button(head.isPlaying ? "Pause" : "Play", () => head.toggle(), "primary"),
        button("Step forward", () => head.nudge(1)),
        h(
          "select",
          { "aria-label": "Speed", onchange: ({ target }) => this.#setSpeed(target.value) },
          speeds,
        ),
      ),
      h(
        "div",
        { class: "position" },
        h("div", {}, h("span", {}, field, ` / ${last}`), h("small", { id: "time" }, time)),
      ),
      h(
        "div",
        { class: "extras" },
        h(
          "button",
          {
            class: "live",
            hidden: !head.canControl,
            "aria-pressed": head.isLive,
            onclick: () => head.seek(Infinity),
          },
          "Live",
        ),
        h(
          "button",
          { class: "help", "aria-label": "Keys", onclick: () => this.help.showModal() },
          "?",
        ),
      ),
    );
  }

  /** @param {string | number | undefined} speed */
  #setSpeed(speed) {
    if (speed) this.head.speed = Number(speed);
  }

  /** @param {number | undefined} step */
  #jump(step) {
    if (step !== undefined) this.head.seek(step - this.#leadIn);
  }

  get #leadIn() {
    return this.head.isPlaying ? LEAD_IN : 0;
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { head } = this;
    const [steps, here] = [this.marks.map(({ step }) => step), head.step + this.#leadIn];
    const move = (/** @type {1 | -1} */ direction) =>
      event.shiftKey ? head.leap(direction * LEAP) : head.nudge(direction);
    const faster = () => this.#setSpeed(SPEEDS.find((speed) => speed > head.speed));
    /** @type {Record<string, () => void>} */
    const actions = {
      " ": () => head.toggle(),
      ArrowLeft: () => move(-1),
      ArrowRight: () => move(1),
      Home: () => head.seek(0),
      End: () => head.seek(Infinity),
      "[": () => this.#jump(steps.findLast((step) => step < here - this.#leadIn)),
      "]": () => this.#jump(steps.find((step) => step > here)),
      "-": () => this.#setSpeed(SPEEDS.findLast((speed) => speed < head.speed)),
      "+": faster,
      "=": faster,
      "?": () => this.help.showModal(),
    };
    const owners = ["textarea", "dialog", "input:not([type=range])"];
    if (event.key === " ") owners.push("button");
    if (event.key === " " || event.key.length > 1) owners.push("select");
    const isOwned = event.target instanceof Element && event.target.closest(owners.join());
    // Some keyboards need Alt or AltGr for brackets. With an arrow it is the browser's.
    const isShortcut =
      (event.ctrlKey || event.metaKey || event.altKey) && !"[]".includes(event.key);
    if (isOwned || event.defaultPrevented || isShortcut || !Object.hasOwn(actions, event.key))
      return;
    event.preventDefault();
    actions[event.key]();
  }
}

/** A control that was clicked gives up the focus, or Space would work it again. */
function keepKeysAfterClicks() {
  let isPointing = false;
  addEventListener("pointerdown", () => {
    isPointing = true;
  });
  addEventListener("keydown", () => {
    isPointing = false;
  });
  for (const [type, tag] of Object.entries({ click: "button, [role=button]", change: "select" })) {
    addEventListener(type, () => {
      const focused = /** @type {HTMLElement} */ (document.activeElement);
      if (isPointing && focused.matches(tag)) focused.blur();
    });
  }
}

/** @param {keyof typeof ICONS} label @param {() => void} onclick */
function button(label, onclick, kind = "") {
  const icon = h(
    "svg",
    { viewBox: "0 0 24 24", "aria-hidden": true },
    h("path", { d: ICONS[label] }),
  );
  return h("button", { class: `icon ${kind}`, "aria-label": label, title: label, onclick }, icon);
}
