// The player's own presses. Each is shown at once, and the server's frames confirm or correct it.
import { isFloor, MOVES } from "../kitchen.js";

const WAITING = 8; // as many as the server keeps
const REPEAT_AFTER_MS = 200;
const KEYS = {
  ArrowUp: "north", ArrowDown: "south", ArrowLeft: "west", ArrowRight: "east", Space: "interact",
  KeyW: "north", KeyS: "south", KeyA: "west", KeyD: "east",
};

export class Presses {
  #rows; #seat; #send; #onPress; #frame; #pending = []; #held = []; #count = 0; #timer;
  /** Whether the game is running, and whether the keys belong to it (they do during a countdown too). */
  running = false; capturing = false;
  tickMs = 150;

  constructor({ rows, seat }, pad, send, onPress) {
    [this.#rows, this.#seat, this.#send, this.#onPress] = [rows, seat, send, onPress];
    addEventListener("keydown", (event) => {
      const action = KEYS[event.code];
      if (!action || !this.capturing || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      if (!event.repeat) this.#down(action);
    });
    addEventListener("keyup", (event) => {
      if (this.capturing && event.code === "Space") event.preventDefault(); // or it clicks the focused button
      this.#up(KEYS[event.code]);
    });
    addEventListener("blur", () => (this.#held = []));
    pad.hidden = false;
    pad.oncontextmenu = (event) => event.preventDefault();
    for (const button of pad.children) {
      button.onpointerdown = () => this.#down(button.dataset.action);
      button.onpointerup = button.onpointerleave = button.onpointercancel = () => this.#up(button.dataset.action);
    }
  }

  confirm(frame) {
    this.#frame = frame;
    // A press that the server refused is never confirmed, so each has a last step by which to be played.
    this.#pending = this.#pending.filter(({ number, by }) => number > frame.played[this.#seat] && by > frame.step);
  }

  forget() {
    this.#pending = [];
  }

  /** The latest frame, with this player's chef where the presses on their way will put it. */
  get expected() {
    const bodies = [...this.#frame.bodies];
    for (const { action } of this.#pending) bodies[this.#seat] = this.#after(bodies, action);
    return { ...this.#frame, bodies };
  }

  #after(bodies, action) {
    const [x, y, , held] = bodies[this.#seat];
    if (!(action in MOVES)) return bodies[this.#seat];
    const [toX, toY] = [x + MOVES[action][0], y + MOVES[action][1]];
    const [otherX, otherY] = bodies[1 - this.#seat];
    const free = isFloor(this.#rows, toX, toY) && !(toX === otherX && toY === otherY);
    return free ? [toX, toY, action, held] : [x, y, action, held];
  }

  #down(action) {
    this.#press(action);
    if (action === "interact") return;
    this.#held = [...this.#held.filter((other) => other !== action), action];
    this.#repeatIn(Math.max(REPEAT_AFTER_MS, this.tickMs));
  }

  #up(action) {
    this.#held = this.#held.filter((other) => other !== action);
  }

  #repeatIn(wait) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      const action = this.#held.at(-1);
      if (!action) return;
      const useful = this.#frame && this.#pending.length < 2 && !this.#facesWall(action);
      if (useful) this.#press(action);
      this.#repeatIn(useful ? this.tickMs : 30);
    }, wait);
  }

  #facesWall(action) {
    const [x, y, facing] = this.expected.bodies[this.#seat];
    return facing === action && !isFloor(this.#rows, x + MOVES[action][0], y + MOVES[action][1]);
  }

  #press(action) {
    if (!this.running || !this.#frame || this.#pending.length >= WAITING) return;
    const number = ++this.#count;
    this.#pending.push({ action, number, by: this.#frame.step + this.#pending.length + 2 + 1000 / this.tickMs });
    this.#send({ type: "key", value: action, number });
    this.#onPress(action);
  }
}
