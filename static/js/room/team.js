// The team's score over time, and who did what.
import { byId, el, svg } from "../dom.js";

const JOBS = {
  onions: ["Onions put in a pot", ["put_onion_in_pot"]],
  plated: ["Dishes filled with soup", ["fill_dish_with_soup"]],
  served: ["Soups served", ["deliver_soup"]],
  passed: ["Things set on a counter", ["place_onion_on_counter", "place_dish_on_counter", "place_soup_on_counter"]],
};

export class Team {
  #setup; #names; #deliveries = []; #step = 0;

  constructor(setup, names) {
    this.#setup = setup;
    this.#names = names;
    this.work([{}, {}], []);
    new ResizeObserver(() => this.at(this.#step)).observe(byId("timeline"));
  }

  work(seats, deliveries) {
    this.#deliveries = deliveries;
    const count = (seat, skills) => skills.reduce((sum, skill) => sum + (seat[skill] ?? 0), 0);
    byId("work").replaceChildren(
      el("thead", {}, el("tr", {}, el("td"), Object.entries(JOBS).map(([job, [title]]) => el("th", { title }, job)))),
      el("tbody", {}, seats.map((seat, index) => el("tr", {},
        el("th", { class: `seat${index}`, title: this.#setup.names[index] }, this.#names[index]),
        Object.values(JOBS).map(([, skills]) => el("td", {}, count(seat, skills)))))));
    this.at(this.#step);
  }

  at(step) {
    this.#step = step;
    const chart = byId("timeline");
    const { steps, soup_points: points, what_if: whatIf } = this.#setup;
    const [width, base] = [chart.clientWidth, chart.clientHeight - 3];
    const most = Math.max(5, this.#deliveries.length, whatIf?.deliveries.length ?? 0);
    const x = (at) => (at / steps) * width;
    const y = (soups) => base - (soups / most) * (base - 16);
    const stairs = (served, until) => `M0 ${base}${served.map(([at], n) => `H${x(at)}V${y(n + 1)}`).join("")}H${x(until)}`;
    const served = this.#deliveries.filter(([at]) => at <= step);
    chart.replaceChildren(
      svg("text", { y: 9 }, whatIf ? "Score over time (dashed: the original)" : "Score over time"),
      svg("text", { x: width, y: 9, "text-anchor": "end" }, most * points),
      svg("path", { class: "axis", d: `M0 ${base}H${width}M0 ${y(most)}H${width}` }),
      svg("path", { class: "original", d: whatIf && stairs(whatIf.deliveries, whatIf.played) }),
      svg("path", { class: "area", d: `${stairs(served, step)}V${base}Z` }),
      svg("path", { class: "score", d: stairs(served, step) }),
      ...served.map(([at, seat], n) => svg("circle", { class: `seat${seat}`, cx: x(at), cy: y(n + 1), r: 3 })));
  }
}
