// The leaderboard: the latest round's points decide, and the total breaks ties.
import { el } from "../dom.js";

/** Best first, each with a `place` that equals share. Those without a game in the round come last, with none. */
export function ranked(standings) {
  const order = (a, b) => (b.points ?? -1) - (a.points ?? -1) || b.total - a.total;
  return [...standings].sort(order).map((one, _, all) =>
    ({ ...one, place: one.points == null ? null : all.findIndex((other) => !order(one, other)) + 1 }));
}

export function showBoard(table, rows, me) {
  const number = (text) => el("td", { class: "number" }, text);
  table.replaceChildren(
    el("thead", {}, el("tr", {}, el("td", { colspan: 2 }), ["Round", "Total"].map((title) => el("th", { class: "number" }, title)))),
    el("tbody", {}, rows.map(({ id, place, nickname, points, total }) => el("tr", { "aria-current": id === me && "true" },
      el("td", {}, el("span", { class: "place", "data-place": points ? place : null }, place ?? "")),
      el("th", { scope: "row", dir: "auto" }, nickname), number(points ?? "–"), number(total)))));
}
