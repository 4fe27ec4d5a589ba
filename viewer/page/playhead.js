// Which step is shown, and how that moves. At the present of a live run, the controls act on the
// kernel. In the past they move only the playhead, but for a pause, which stops both. Only the
// user's play resumes a kernel.

/** @import { State } from "./api.js" */
import { address } from "./address.js";
import { isOver } from "./api.js";

/** Steps a second, at normal speed. */
const RATE = 10;
/** In the past, the fastest speed is this one. */
const FASTEST = 64;
export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, Infinity];

export class Playhead {
  /** The run that is laid over this one. @type {?(State & {name: string})} */
  other = null;
  #position = 0;
  #isPlaying = true;
  #speed = 1;
  #follows;
  #hasControls;
  #control;

  /** @param {State} state @param {boolean} hasControls @param {(action: string, details?: object) => void} control */
  constructor(state, hasControls, control) {
    this.state = state;
    this.#hasControls = hasControls;
    this.#follows = hasControls;
    this.#control = control;
    const step = Number.parseInt(address.get("step") ?? "", 10);
    if (!(step >= 0)) return;
    this.#position = step;
    this.#follows = false;
    this.#isPlaying = false;
  }

  get step() {
    return Math.max(this.state.first, Math.min(this.state.last, this.wish));
  }

  /** It may be a step of a file that has not been read so far yet. */
  get wish() {
    return this.#follows ? this.state.last : Math.floor(this.#position);
  }

  get isOver() {
    return isOver(this.state);
  }

  get canControl() {
    return this.#hasControls && !this.isOver;
  }

  get isLive() {
    return this.canControl && this.#follows;
  }

  get isPlaying() {
    return this.#follows ? this.canControl && this.state.stage !== "paused" : this.#isPlaying;
  }

  get speed() {
    const kernels = Number(((this.state.stepsPerSecond ?? Infinity) / RATE).toPrecision(3));
    return this.isLive ? kernels : this.#speed;
  }

  set speed(speed) {
    if (this.isLive) this.#control("pace", { rate: speed === Infinity ? null : speed * RATE });
    else this.#speed = speed;
  }

  /** @param {number} seconds */
  advance(seconds) {
    if (this.#follows || !this.#isPlaying) return;
    const { first, last } = this.state;
    this.#position =
      Math.max(first, this.#position) + seconds * RATE * Math.min(FASTEST, this.#speed);
    if (this.#position < last) return;
    this.#position = last;
    this.#isPlaying = !this.isOver;
    this.#follows = this.canControl;
  }

  toggle() {
    const wasPlaying = this.isPlaying;
    if (this.isOver && !wasPlaying && this.step === this.state.last) this.seek(this.state.first);
    if (this.canControl && (wasPlaying || this.#follows)) {
      this.#control(wasPlaying ? "pause" : "resume");
    }
    this.#isPlaying = !wasPlaying;
  }

  /** @param {number} step */
  seek(step) {
    this.#isPlaying = this.isPlaying;
    this.#position = Math.max(this.state.first, Math.min(this.state.last, step));
    this.#follows = this.canControl && step >= this.state.last;
  }

  /** @param {number} step */
  standAt(step) {
    this.seek(step);
    this.#isPlaying = false;
  }

  /** @param {number} steps */
  leap(steps) {
    if (this.isLive && steps > 0 && !this.isPlaying) this.#control("step", { steps });
    else this.seek(this.step + steps);
  }

  /** One step forwards or back, and then it stands. @param {1 | -1} direction */
  nudge(direction) {
    if (this.isLive && direction > 0) this.#control("step", { steps: 1 });
    else this.standAt(this.step + direction);
  }
}
