// Which step is shown, and how that moves. At the present of a live run, the controls act on the
// kernel. In the past they move only the playhead, but for a pause, which stops both.

/** @import { State } from "./api.js" */

/** Steps a second, at normal speed. */
const RATE = 10;
export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, Infinity];

export class Playhead {
  #position = 0;
  #isPlaying = true;
  #speed = 1;
  #follows;
  #control;

  /** @param {State} state @param {(action: string, details?: object) => void} control */
  constructor(state, control) {
    this.state = state;
    this.#control = control;
    this.#follows = !state.fromFile;
  }

  get step() {
    const { first, last } = this.state;
    return this.#follows ? last : Math.max(first, Math.min(last, Math.floor(this.#position)));
  }

  get isOver() {
    return this.state.stage === "ended" || this.state.stage === "failed";
  }

  get canControl() {
    return !this.state.fromFile && !this.isOver;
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
    const isUnpaced = speed === Infinity;
    if (this.isLive) this.#control("pace", { rate: isUnpaced ? null : speed * RATE });
    else this.#speed = isUnpaced ? 64 : speed;
  }

  /** @param {number} seconds */
  advance(seconds) {
    if (this.#follows || !this.#isPlaying) return;
    const { first, last } = this.state;
    this.#position = Math.max(first, this.#position) + seconds * RATE * this.#speed;
    if (this.#position < last) return;
    this.#position = last;
    this.#isPlaying = !this.isOver;
    if (this.canControl) {
      this.#follows = true;
      this.#control("resume");
    }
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
    if (this.#follows && this.#isPlaying) this.#control("resume");
  }

  /** @param {number} steps */
  leap(steps) {
    if (this.isLive && steps > 0 && !this.isPlaying) this.#control("step", { steps });
    else this.seek(this.step + steps);
  }

  /** One step forwards or back, and then it stands. @param {1 | -1} direction */
  nudge(direction) {
    if (this.isLive && direction > 0) return this.#control("step", { steps: 1 });
    this.seek(this.step + direction);
    this.#isPlaying = false;
  }
}
