// Which part of the city is shown: the wheel or a button zooms, and dragging or a button moves.

import { h } from "../dom.js";

const MOST_ZOOM = 200;
const MARGIN = 0.96;

export class Lens {
  #zoom = 1;
  /** Of the city's centre from the canvas's, in pixels. */
  #shift = { x: 0, y: 0 };
  #canvas;
  #redraw;

  /** @param {HTMLCanvasElement} canvas @param {() => void} redraw */
  constructor(canvas, redraw) {
    this.#canvas = canvas;
    this.#redraw = redraw;
    new ResizeObserver(redraw).observe(canvas);
    canvas.onwheel = (event) => {
      event.preventDefault();
      const [x, y] = [
        event.offsetX - canvas.clientWidth / 2,
        event.offsetY - canvas.clientHeight / 2,
      ];
      this.#magnify(Math.exp(-event.deltaY / 400), x, y);
    };
    canvas.onpointermove = (event) => event.buttons && this.#move(event.movementX, event.movementY);
  }

  buttons() {
    const stride = () => this.#canvas.clientHeight / 4;
    /** @type {[string, string, () => void][]} */
    const actions = [
      ["+", "Zoom in", () => this.#magnify(2)],
      ["−", "Zoom out", () => this.#magnify(0.5)],
      ["←", "Look west", () => this.#move(stride(), 0)],
      ["↑", "Look north", () => this.#move(0, stride())],
      ["↓", "Look south", () => this.#move(0, -stride())],
      ["→", "Look east", () => this.#move(-stride(), 0)],
    ];
    const buttons = actions.map(([sign, label, onclick]) =>
      h("button", { "aria-label": label, title: label, onclick }, sign),
    );
    return h("div", { class: "lens" }, buttons);
  }

  /**
   * Clears the canvas. Returns a pen that draws in millimetres, and how many make a pixel.
   * @param {{x: number, y: number}} size That of the city.
   * @returns {[CanvasRenderingContext2D, number]}
   */
  aim(size) {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const scale = Math.min(width / size.x, height / size.y) * MARGIN * this.#zoom;
    this.#canvas.width = width * devicePixelRatio;
    this.#canvas.height = height * devicePixelRatio;
    const pen = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.translate(width / 2 + this.#shift.x, height / 2 + this.#shift.y);
    pen.scale(scale, -scale);
    pen.translate(-size.x / 2, -size.y / 2);
    return [pen, 1 / (scale || 1)];
  }

  /** The point at `x`, `y` from the centre stays. Zoomed out, the city is centred again. */
  #magnify(/** @type {number} */ wish, x = 0, y = 0) {
    const factor = Math.max(1, Math.min(MOST_ZOOM, this.#zoom * wish)) / this.#zoom;
    this.#zoom *= factor;
    const moved = { x: x + (this.#shift.x - x) * factor, y: y + (this.#shift.y - y) * factor };
    this.#shift = this.#zoom > 1.001 ? moved : { x: 0, y: 0 };
    this.#redraw();
  }

  /** @param {number} x @param {number} y */
  #move(x, y) {
    this.#shift = { x: this.#shift.x + x, y: this.#shift.y + y };
    this.#redraw();
  }
}
