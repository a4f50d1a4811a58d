// Everything that a room shows, whether its messages come from a socket or from a stored record.
import { byId, setText } from "../dom.js";
import { KitchenView } from "../kitchen.js";
import { Mind } from "./mind.js";
import { Team } from "./team.js";

export class Screen {
  #setup; #tickMs; #noticeTimer;

  constructor(setup) {
    this.#setup = setup;
    const labels = setup.names.map((name) => name.split(" (")[0].slice(0, 18));
    this.kitchen = new KitchenView(byId("kitchen"), setup.rows, { labels, cookTicks: setup.cook_ticks });
    this.team = new Team(setup, labels);
    this.mind = byId("breakdown") && new Mind(setup, this.kitchen);
    this.tickMs = setup.tick_ms;
    this.#clock(0);
  }

  set tickMs(length) {
    this.#tickMs = length;
    this.kitchen.strideMs = Math.min(length, 220);
  }

  frame(frame, options) {
    this.kitchen.show(frame, options);
    setText(byId("score"), frame.score);
    this.#clock(frame.step);
    this.team.at(frame.step);
    this.mind?.guess(frame.intents);
  }

  #clock(step) {
    const seconds = Math.ceil(((this.#setup.steps - step) * this.#tickMs) / 1000);
    setText(byId("clock"), `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
  }

  /** Words over the kitchen; with no headline, none. `extra` is the id of the buttons to show with them. */
  overlay(headline, detail = "", { look = "", extra } = {}) {
    Object.assign(byId("overlay"), { hidden: !headline, className: `overlay ${look}` });
    setText(byId("headline"), headline ?? "");
    setText(byId("detail"), detail);
    for (const row of byId("overlay").querySelectorAll(".row")) row.hidden = row.id !== extra;
  }

  notice(text, lastsMs) {
    clearTimeout(this.#noticeTimer);
    byId("notice").hidden = !text;
    setText(byId("notice"), text);
    if (lastsMs) this.#noticeTimer = setTimeout(() => this.notice(""), lastsMs);
  }
}
