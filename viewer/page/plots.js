// Plots of the run's numbers. All have one span of time, which the user can narrow.

/** @import { Clock } from "./clock.js" */
/** @import { Frame, Json } from "./picture.d.ts" */
/** @import { Line } from "./plot.js" */
/** @import { Playhead } from "./playhead.js" */
import { address } from "./address.js";
import { get } from "./api.js";
import { h, render } from "./dom.js";
import { figure } from "./figures.js";
import { axis, chart, colourOf, cursor, pointedAt, roomForTicks, share } from "./plot.js";

/** Between the names of one plot, in the address. */
const TAB = "\t";
const SHORTEST_SPAN = 1e-8;
/** A drag over less of a plot is a click. */
const SHORTEST_DRAG = 0.006;
/** Lines that grow are asked for again after this many times as long as that last took. */
const REST = 4;
const SUGGESTIONS_MS = 1000;

export class Plots {
  /** @type {{asked: string, asOf: string, dueAt: number, span: number[], lines: Json[]}} */
  #known = { asked: "", asOf: "", dueAt: 0, span: [0, 1], lines: [] };
  /** @type {{plots: string[][], asOf: number, dueAt: number}} */
  #suggested = { plots: [], asOf: -1, dueAt: 0 };
  /** From where the pointer went down to where it is. @type {?number[]} */
  #drag = null;
  #head;
  #clock;
  #redraw;

  /** @param {Playhead} head @param {Clock} clock @param {() => void} redraw */
  constructor(head, clock, redraw) {
    this.#head = head;
    this.#clock = clock;
    this.#redraw = redraw;
  }

  /** The user's plots, each as a list of names. Until there are any, the program suggests some. */
  get chosen() {
    const kept = address.all("plot");
    return kept.length ? kept.filter(Boolean).map((it) => it.split(TAB)) : this.#suggested.plots;
  }

  /** @param {string[]} names */
  has(names) {
    return this.chosen.some((plot) => plot.join(TAB) === names.join(TAB));
  }

  /** @param {string[]} names */
  toggle(names) {
    const [all, one] = [this.chosen.map((plot) => plot.join(TAB)), names.join(TAB)];
    const next = all.includes(one) ? all.filter((it) => it !== one) : [one, ...all];
    address.set("plot", ...(next.length ? next : [""]));
    this.#redraw();
  }

  /** @param {Element} element @param {Frame} frame */
  async drawChosen(element, frame) {
    const [{ asOf, dueAt }, { state, isOver }] = [this.#suggested, this.#head];
    if (
      !address.all("plot").length &&
      asOf !== state.cursor &&
      (isOver || performance.now() > dueAt)
    ) {
      const dueAt = performance.now() + SUGGESTIONS_MS;
      this.#suggested = { plots: await get("suggestions"), asOf: state.cursor, dueAt };
    }
    if (this.chosen.length) return this.draw(element, this.chosen, frame, true);
    render(
      element,
      h("p", { class: "hint dim" }, "Choose a number in Blocks to plot it over time."),
    );
  }

  /** @param {Element} element @param {string[][]} plots @param {Frame} frame */
  async draw(element, plots, { step, time }, canRemove = false) {
    const [names, { other }] = [plots.flat(), this.#head];
    const [figures, otherFigures] = await Promise.all([
      get("figures", { names: names.join(TAB), step }),
      other && get("figures", { names: names.join(TAB), time, run: other.name }),
      this.#learn(names, element.clientWidth),
    ]);
    const { span, lines } = this.#known;
    const parts = plots.flatMap((plot) => {
      const places = plot.map((name) => names.indexOf(name));
      const legend = places.map((place, colour) =>
        h(
          "span",
          { "data-line": names[place], style: colourOf(colour) },
          h("span", { class: "name" }, names[place]),
          h("b", {}, figure(figures[place])),
          h("span", { class: "dim" }, lines[place][0].unit),
          other && [
            h("span", { class: "other", title: "In the other run" }, figure(otherFigures[place])),
            h("span", { class: "dim" }, lines[place][1].unit),
          ],
        ),
      );
      const label = `Remove the plot of ${plot.join(", ")}`;
      const remove = h("button", { "aria-label": label, onclick: () => this.toggle(plot) }, "×");
      // Each module's events have a lane of their own.
      const hasLanes = plot.every((name) => name.startsWith("events of "));
      const drawn = places.flatMap((place, colour) =>
        lines[place].map((/** @type {Line} */ line) => {
          const inLane = () =>
            line.points.map(([time]) => [time, -colour - (line.isDashed ? 0.4 : 0)]);
          return { ...line, colour, points: hasLanes ? inLane() : line.points };
        }),
      );
      return [
        h("header", {}, h("div", { class: "legends" }, legend), canRemove && remove),
        ...chart(plot.join(", "), drawn, span, {
          marks: [cursor(Math.min(time, this.#whole[1]), span), this.#band(span)],
          handlers: this.#pointing(span),
          scale: hasLanes ? "none" : plot[0].startsWith("residuals of ") ? "logarithmic" : "linear",
        }),
      ];
    });
    const ticks = this.#clock.ticks(span[0], span[1], roomForTicks(element));
    render(
      element,
      this.#toolbar(span, time),
      h("div", { class: "plots" }, parts, axis(ticks, span)),
    );
  }

  /** @param {string[]} names @param {number} pixels */
  async #learn(names, pixels) {
    const [{ state, other, isOver }, began] = [this.#head, performance.now()];
    const asked = JSON.stringify([names, pixels, address.all("span"), other?.name]);
    const asOf = [state.cursor, state.span, other?.cursor].join();
    const known = this.#known;
    if (asked === known.asked && (asOf === known.asOf || (began < known.dueAt && !isOver))) return;
    const [from, to] = this.#span;
    const linesOf = (/** @type {string} */ name) =>
      [state, ...(other ? [other] : [])].map(async ({ span }, index) => {
        const line = await get("line", {
          name,
          from,
          to,
          pixels,
          ...(index && { run: other?.name }),
        });
        return {
          ...line,
          form: line.isOfMessages ? "dots" : "held",
          end: span[1],
          isDashed: index > 0,
        };
      });
    const lines = await Promise.all(names.map((name) => Promise.all(linesOf(name))));
    const dueAt = performance.now() + REST * (performance.now() - began);
    this.#known = { asked, asOf, dueAt, span: [from, to], lines };
  }

  get #whole() {
    const { state, other } = this.#head;
    const [from, to] = [state.span[0], Math.max(state.span[1], other?.span[1] ?? 0)];
    return [from, to > from ? to : from + 1];
  }

  get #span() {
    const [from, to] = address.all("span").map(Number);
    return from >= 0 && to > from && to < 2e10 ? [from, to] : this.#whole;
  }

  /** It stays within the run. @param {number} from @param {number} to */
  #zoom(from, to) {
    const [first, last] = this.#whole;
    const length = Math.max(to - from, SHORTEST_SPAN, last * 1e-12);
    const start = Math.max(first, Math.min(from, last - length));
    const span = [start, start + length].map((it) => Number(it.toPrecision(14)));
    address.set("span", ...(length < last - first ? span : []));
    this.#redraw();
  }

  /** Zooming keeps the step that is shown in view. @param {number[]} span @param {number} time */
  #toolbar([from, to], time) {
    const [length, isZoomed] = [to - from, address.all("span").length > 0];
    const centre = time >= from && time <= to ? time : from + length / 2;
    /** @type {[string, string, number, number, boolean][]} */
    const moves = [
      ["+", "Zoom in on the time", centre - length / 8, centre + length / 8, true],
      ["−", "Zoom out of the time", centre - 2 * length, centre + 2 * length, isZoomed],
      ["‹", "Earlier", from - length / 2, to - length / 2, isZoomed],
      ["›", "Later", from + length / 2, to + length / 2, isZoomed],
      ["All", "The whole run", 0, Infinity, isZoomed],
    ];
    const buttons = moves.map(([sign, label, from, to, isOn]) =>
      h(
        "button",
        {
          "aria-label": label,
          title: label,
          "aria-disabled": !isOn,
          onclick: () => this.#zoom(from, to),
        },
        sign,
      ),
    );
    const range = `${this.#clock.tell(from)} to ${this.#clock.tell(to)}`;
    return h(
      "header",
      { class: "zoom" },
      h("span", { class: "dim" }, range),
      h("div", {}, buttons),
    );
  }

  /** @param {number[]} span */
  #band(span) {
    const [from = 0, to = 0] = this.#drag?.map((time) => share(time, span)) ?? [];
    return h("path", { class: "band", d: `M${from} -4H${to}V104H${from}z` });
  }

  /** A click goes to that time, and a drag zooms. @param {number[]} span */
  #pointing(span) {
    const dragTo = (/** @type {?number[]} */ drag) => {
      this.#drag = drag;
      this.#redraw();
    };
    return {
      onpointerdown: (/** @type {Event} */ event) => {
        /** @type {Element} */ (event.currentTarget).setPointerCapture(
          /** @type {PointerEvent} */ (event).pointerId,
        );
        dragTo([pointedAt(event, span), pointedAt(event, span)]);
      },
      onpointermove: (/** @type {Event} */ event) =>
        this.#drag && dragTo([this.#drag[0], pointedAt(event, span)]),
      onpointercancel: () => dragTo(null),
      onpointerup: async (/** @type {Event} */ event) => {
        if (!this.#drag) return;
        const [from, to] = [this.#drag[0], pointedAt(event, span)].sort((a, b) => a - b);
        dragTo(null);
        if (to - from > SHORTEST_DRAG * (span[1] - span[0])) this.#zoom(from, to);
        else this.#head.seek(await get("step", { time: to }));
      },
    };
  }
}
