// A tile for each student: a name before the first round, and then their kitchen, live.
import { el, setText } from "../dom.js";
import { KitchenView } from "../kitchen.js";
import { RoomSocket } from "../socket.js";

const GAP = 8;
const CAPTION = 26;
const NARROWEST = 112;
const NOTES = { waiting: "Loading", away: "Away", paused: "Paused", learning: "Loading" };

class Tile {
  #view; #socket; #game; #link; #note; #points; #onScore;
  /** The score so far of a game that the server has yet to count. */
  live = null;

  constructor({ id, nickname }, rows, on) {
    this.#onScore = on.score;
    this.#points = el("b");
    this.#note = el("span", { class: "note" });
    const canvas = el("canvas", { "aria-hidden": "true" });
    const remove = el("button", { type: "button", class: "quiet", "aria-label": `Remove ${nickname}`, title: "Remove" }, "×");
    remove.onclick = () => on.remove(id, nickname);
    this.#link = el("a", { class: "view", "aria-label": `Project ${nickname}` }, canvas, this.#note);
    this.node = el("li", {}, rows && this.#link, el("p", {}, el("span", { dir: "auto", title: nickname }, nickname), this.#points, remove));
    if (rows) this.#view = new KitchenView(canvas, rows);
  }

  update({ points }, game, running) {
    if (!this.#view) return;
    if (game?.id !== this.#game?.id || !game?.open) this.close();
    this.#game = game;
    if (game) this.#link.href = `games/${game.id}/`;
    else this.#link.removeAttribute("href");
    if (game?.open) return void (this.#socket ??= this.#watch(game.token));
    setText(this.#note, game ? "Replay" : running ? "Not here" : "Did not play");
    this.node.dataset.look = game ? "ended" : "absent";
    setText(this.#points, points ?? "");
  }

  #watch(token) {
    return new RoomSocket(`/m/${token}/`, {
      frame: (frame) => {
        // Forty kitchens that are drawn once a step cost far less than forty that glide.
        this.#view.show({ ...frame, intents: [] }, { jump: true });
        if (frame.score === this.live) return;
        setText(this.#points, (this.live = frame.score));
        this.#onScore();
      },
      status: ({ phase }) => {
        setText(this.#note, NOTES[phase] ?? "");
        this.node.dataset.look = phase in NOTES ? "absent" : "live";
      },
    }, { thumbnail: true });
  }

  close() {
    this.#socket?.close();
    this.#socket = this.live = null;
  }
}

export class Wall {
  #list; #on; #round; #tiles = new Map();

  /** `on.score()` hears of each new live score, and `on.remove(id, nickname)` of a click on a cross. */
  constructor(list, on) {
    this.#list = list;
    this.#on = on;
    new ResizeObserver(() => this.#fit()).observe(list);
  }

  show(standings, round) {
    const kept = new Set(round?.number === this.#round?.number ? standings.map(({ id }) => id) : []);
    for (const [id, tile] of this.#tiles) {
      if (kept.has(id)) continue;
      tile.close();
      tile.node.remove();
      this.#tiles.delete(id);
    }
    this.#round = round;
    this.#list.classList.toggle("names", !round);
    for (const student of standings) {
      if (!this.#tiles.has(student.id)) {
        this.#tiles.set(student.id, new Tile(student, round?.rows, this.#on));
        this.#list.append(this.#tiles.get(student.id).node);
      }
      this.#tiles.get(student.id).update(student, round?.games[student.id], round?.running);
    }
    this.#fit();
  }

  liveScore(id) {
    return this.#tiles.get(id)?.live ?? 0;
  }

  /** The widest tiles at which the whole class is on the screen. */
  #fit() {
    if (!this.#round) return;
    const { clientWidth: width, clientHeight: height } = this.#list;
    const shape = this.#round.rows[0].length / this.#round.rows.length;
    const count = Math.max(this.#tiles.size, 2);
    const widths = Array.from({ length: count }, (_, index) => {
      const [columns, rows] = [index + 1, Math.ceil(count / (index + 1))];
      return Math.min((width + GAP) / columns - GAP, ((height + GAP) / rows - GAP - CAPTION) * shape);
    });
    this.#list.style.setProperty("--tile", `${Math.floor(Math.max(NARROWEST, ...widths))}px`);
    this.#list.style.setProperty("--shape", shape);
  }
}
