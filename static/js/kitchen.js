// A kitchen on a canvas. The canvas fills as much of its positioned parent as the floor plan allows.
import { drawSprite } from "./sprites.js";

export const MOVES = { north: [0, -1], south: [0, 1], east: [1, 0], west: [-1, 0] };
const TILES = { X: "counter", O: "onions", D: "dishes", P: "pot", S: "serve" };
const LYING = { onion: "onion", dish: "dish", soup: "soup-onion-dish" };
const HELD = { onion: "-onion", dish: "-dish", soup: "-soup-onion" };
const HATS = ["bluehat", "greenhat"];
const COLOURS = ["#0a6aa1", "#007d57"];
const CHEER_MS = 900;
const NUDGE_MS = 130;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** The frame that a floor plan starts with. */
export function startOf(rows) {
  const bodies = ["1", "2"].map((chef) => {
    const y = rows.findIndex((row) => row.includes(chef));
    return [rows[y].indexOf(chef), y, "north", null];
  });
  return { bodies, pots: [], counters: [], intents: [] };
}

export const isFloor = (rows, x, y) => !(rows[y][x] in TILES);

export class KitchenView {
  #canvas; #context; #rows; #frame; #places; #labels; #cookTicks;
  #size = 0; #lit = []; #cheers = []; #nudged = [0, 0]; #drawn = 0; #queued = false;
  /** How long a chef takes to cross one tile. */
  strideMs = 150;

  /** `labels` are name tags by seat. */
  constructor(canvas, rows, { labels = [], cookTicks = 20 } = {}) {
    this.#canvas = canvas;
    this.#context = canvas.getContext("2d");
    this.#rows = rows;
    this.#labels = labels;
    this.#cookTicks = cookTicks;
    Object.assign(canvas.style, { position: "absolute", inset: 0, margin: "auto", borderRadius: "8px" });
    this.show(startOf(rows), { jump: true });
    new ResizeObserver(() => this.#fit()).observe(canvas.parentElement);
  }

  /** Chefs walk to their places in the frame, unless they `jump`. */
  show(frame, { jump = false } = {}) {
    const last = this.#frame;
    if (!jump && frame.score > last.score) {
      const seat = last.bodies.findIndex((body, index) => body[3] === "soup" && !frame.bodies[index][3]);
      if (seat >= 0) this.#cheers.push({ at: last.bodies[seat], text: `+${frame.score - last.score}`, since: performance.now() });
    }
    this.#frame = frame;
    if (jump || calm.matches) this.#places = frame.bodies.map(([x, y]) => [x, y]);
    if (frame.step != null) this.#canvas.dataset.step = frame.step;
    this.#canvas.dataset.chefs = JSON.stringify(frame.bodies);
    this.#redraw();
  }

  /** A small lean forward, to answer a press of Use at once. */
  nudge(seat) {
    if (!calm.matches) this.#nudged[seat] = performance.now();
    this.#redraw();
  }

  /** Outlines what a fact speaks of ("me", "partner", "pots" or "counters"), as seen from a seat. */
  light(where, seat) {
    this.#lit = [where, seat];
    this.#redraw();
  }

  /** The tile under a pointer event, as [x, y]. */
  tileAt({ clientX, clientY }) {
    const box = this.#canvas.getBoundingClientRect();
    const side = box.width / this.#rows[0].length;
    return [Math.floor((clientX - box.left) / side), Math.floor((clientY - box.top) / side)];
  }

  #fit() {
    const { clientWidth, clientHeight } = this.#canvas.parentElement;
    const [columns, rows] = [this.#rows[0].length, this.#rows.length];
    this.#size = Math.floor(Math.min(clientWidth / columns, clientHeight / rows) * devicePixelRatio);
    Object.assign(this.#canvas, { width: columns * this.#size, height: rows * this.#size });
    this.#canvas.style.width = `${this.#canvas.width / devicePixelRatio}px`;
    this.#canvas.style.height = `${this.#canvas.height / devicePixelRatio}px`;
    this.#draw(performance.now());
  }

  #redraw() {
    if (this.#queued) return;
    this.#queued = true;
    requestAnimationFrame(() => {
      this.#queued = false;
      this.#draw(performance.now());
    });
  }

  #draw(now) {
    if (!this.#size) return;
    const walking = this.#walk(Math.min(now - this.#drawn, 34));
    this.#drawn = now;
    this.#context.imageSmoothingEnabled = false;
    this.#drawTiles();
    for (const [x, y, item] of this.#frame.counters) this.#sprite(LYING[item], x, y);
    for (const pot of this.#frame.pots) this.#drawPot(...pot);
    this.#frame.intents?.forEach((intent, seat) => intent && this.#drawIntent(intent, seat));
    for (const seat of [0, 1]) this.#drawChef(seat, now);
    for (const [x, y] of this.#litTiles()) this.#outline(x, y, "#ffe14d", []);
    this.#cheers = this.#cheers.filter(({ since }) => now - since < CHEER_MS);
    for (const { at, text, since } of this.#cheers) {
      const rise = calm.matches ? 0 : (now - since) / CHEER_MS;
      this.#tag(text, at[0] + 0.5, at[1] + 0.2 - 0.6 * rise, "#b4470f", 0.28);
    }
    if (walking || this.#cheers.length || this.#nudged.some((since) => now - since < NUDGE_MS)) this.#redraw();
  }

  /** Moves each chef towards its tile, faster if it has fallen behind. Says whether one is still on its way. */
  #walk(elapsed) {
    let walking = false;
    this.#places = this.#places.map(([x, y], seat) => {
      const [toX, toY] = this.#frame.bodies[seat];
      const left = Math.hypot(toX - x, toY - y);
      const stride = (Math.max(1, left * left) * elapsed) / this.strideMs;
      if (left <= stride) return [toX, toY];
      walking = true;
      return [x + ((toX - x) * stride) / left, y + ((toY - y) * stride) / left];
    });
    return walking;
  }

  #sprite(name, x, y) {
    drawSprite(this.#context, name, x * this.#size, y * this.#size, this.#size);
  }

  #box(x, y, width, height, colour) {
    this.#context.fillStyle = colour;
    this.#context.fillRect(...[x, y, width, height].map((length) => length * this.#size));
  }

  #drawTiles() {
    this.#rows.forEach((row, y) => [...row].forEach((tile, x) => {
      this.#sprite(TILES[tile] ?? "floor", x, y);
      if (tile in TILES) {
        // Seams and a front edge, so that counters can be told apart and stand above the floor.
        this.#box(x, y, 0.015, 1, "#0002");
        this.#box(x, y, 1, 0.015, "#0002");
      } else {
        this.#box(x, y, 1, 1, (x + y) % 2 ? "#fff5" : "#fff3");
        if (!isFloor(this.#rows, x, y - 1)) this.#box(x, y, 1, 0.07, "#5a3a0099");
      }
      if (tile === "S" && this.#size > 40) this.#tag("SERVE", x + 0.5, y + 0.5, "#555", 0.16);
    }));
  }

  #drawPot(x, y, onions, ticks) {
    if (!onions) return;
    const ready = ticks >= this.#cookTicks;
    this.#sprite(ready ? "soup-onion-cooked" : `soup-onion-${onions}-cooking`, x, y);
    if (ticks && !ready) {
      this.#box(0.1 + x, 0.86 + y, 0.8, 0.08, "#222");
      this.#box(0.1 + x, 0.86 + y, (0.8 * ticks) / this.#cookTicks, 0.08, "#ffb02e");
    }
    const text = ready ? "READY" : ticks ? this.#cookTicks - ticks : `${onions}/3`;
    if (this.#size > 30) this.#tag(text, x + 0.5, y + 0.66, ready ? "#007d57" : ticks ? "#b4470f" : "#333", 0.17);
  }

  #drawIntent({ goal, route }, seat) {
    const context = this.#context;
    const [x, y] = this.#frame.bodies[seat];
    const ahead = route.slice(route.findIndex((tile) => tile[0] === x && tile[1] === y) + 1);
    context.beginPath();
    for (const tile of [this.#places[seat], ...ahead, ...(goal ? [goal] : [])]) {
      context.lineTo((tile[0] + 0.5) * this.#size, (tile[1] + 0.5) * this.#size);
    }
    Object.assign(context, { strokeStyle: COLOURS[seat], lineWidth: this.#size * 0.07, lineCap: "round" });
    context.setLineDash([0, this.#size / 6]);
    context.stroke();
    if (goal) this.#outline(...goal, ["#56b4e9", "#2fe0a5"][seat], [0.2, 0.12]);
  }

  #drawChef(seat, now) {
    const [, , facing, held] = this.#frame.bodies[seat];
    const lean = 0.12 * Math.max(0, 1 - (now - this.#nudged[seat]) / NUDGE_MS);
    const [x, y] = this.#places[seat].map((place, axis) => place + lean * MOVES[facing][axis]);
    const context = this.#context;
    context.beginPath();
    context.ellipse((x + 0.5) * this.#size, (y + 0.92) * this.#size, 0.28 * this.#size, 0.07 * this.#size, 0, 0, 7);
    context.fillStyle = "#0003";
    context.fill();
    this.#sprite(facing.toUpperCase() + (HELD[held] ?? ""), x, y);
    this.#sprite(`${facing.toUpperCase()}-${HATS[seat]}`, x, y);
    if (this.#labels[seat]) this.#tag(this.#labels[seat], x + 0.5, y - 0.04, COLOURS[seat], 0.125);
  }

  #litTiles() {
    const [where, seat] = this.#lit;
    if (where === "me" || where === "partner") return [this.#places[where === "me" ? seat : 1 - seat]];
    return (where && this.#frame[where]) || [];
  }

  #outline(x, y, colour, dashes) {
    const [context, size] = [this.#context, this.#size];
    Object.assign(context, { strokeStyle: colour, lineWidth: size * 0.05, lineCap: "round" });
    context.setLineDash(dashes.map((length) => length * size));
    context.beginPath();
    context.roundRect((x + 0.04) * size, (y + 0.04) * size, 0.92 * size, 0.92 * size, 0.12 * size);
    context.stroke();
  }

  #tag(text, x, y, colour, scale) {
    const context = this.#context;
    const height = Math.max(scale * this.#size, 9 * devicePixelRatio);
    Object.assign(context, { font: `700 ${height}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });
    const width = context.measureText(text).width + height * 0.8;
    context.beginPath();
    context.roundRect(x * this.#size - width / 2, y * this.#size - height * 0.7, width, height * 1.4, height);
    context.fillStyle = colour;
    context.fill();
    context.fillStyle = "#fff";
    context.fillText(text, x * this.#size, y * this.#size + height * 0.05);
  }
}
