// A batch of paired matches, as it is played.
import { byId, setText, svg } from "../dom.js";
import { bar } from "./evidence.js";
import { complain, count, follow, settled, setup, showProgress } from "./page.js";

const points = (value) => `${value < 0 ? "−" : value > 0 ? "+" : ""}${Math.abs(value).toFixed(1)}`;

function drawSpread(pairs, change, interval) {
  const changes = pairs.map(([before, after]) => after - before);
  const reach = 20 * Math.ceil(Math.max(40, ...[...changes, ...interval].map(Math.abs)) / 20);
  const [width, foot] = [640, 150];
  const x = (value) => width / 2 + (value / reach) * (width / 2 - 40);
  const seen = new Map();
  const dots = changes.map((value) => {
    const place = seen.get(value) ?? 0;
    seen.set(value, place + 1);
    return svg("circle", { cx: x(value) + [0, -9, 9, -18, 18][Math.floor(place / 12)], cy: foot - 38 - 9 * (place % 12), r: 4, class: value < 0 ? "lowers" : value > 0 && "raises" });
  });
  const ticks = [-1, -0.5, 0, 0.5, 1].map((part) => svg("text", { x: x(part * reach), y: foot + 16 }, points(part * reach).replace(".0", "")));
  return svg("svg", { viewBox: `0 0 ${width} 192`, role: "img", "aria-label": "The change in score in each pair of matches" },
    svg("path", { class: "axis", d: `M20,${foot} H${width - 20} M${x(0)},0 V${foot}` }), ticks, dots,
    svg("path", { class: "range", d: `M${x(interval[0])},${foot - 16} H${x(interval[1])}` }),
    svg("path", { class: "mean", d: `M${x(change)},${foot - 23} l7,7 l-7,7 l-7,-7z` }),
    svg("text", { x: width / 2, y: 188 }, "Points gained with this model: a dot for each pair, and ◆ for the mean with its interval"));
}

function show(status) {
  const { pairs, means, change, interval, total } = status;
  showProgress(byId("bar"), status);
  if (status.error) complain(new Error(status.error));
  setText(byId("stage"), status.error ? "The matches were stopped" : pairs ? `Played ${pairs.length} of ${total} pairs…` : `${status.stage}…`);
  if (!interval) return;
  byId("means").replaceChildren(...means.map((mean, index) => bar(setup.titles[index], mean / Math.max(...means, 1), `${mean.toFixed(1)} points`, index ? "" : "seeing")));
  byId("spread").replaceChildren(drawSpread(pairs, change, interval));
  if (status.status !== "done") return;
  const sure = interval[0] > 0 || interval[1] < 0;
  setText(byId("stage"), sure ? `It ${change < 0 ? "costs" : "gains"} ${Math.abs(change).toFixed(1)} points a match` : "No clear difference");
  setText(byId("detail"), `The mean change over ${count(pairs.length, "pair")} is ${points(change)}, with a 95% interval from ${points(interval[0])} to ${points(interval[1])}. A soup is 20 points.` +
    (interval[0] === interval[1] ? " Every pair came out alike; a partner who varies, such as the human proxy, is a harder test." : ""));
}

// A stock model is learned when it is first asked for.
byId("order").onsubmit = (event) => {
  event.preventDefault();
  const names = [event.target.elements.against.value, setup.name];
  Promise.all(names.map((name) => settled(`/lab/models/${name}/report.json`))).then(() => event.target.submit(), complain);
};
if (setup.job) follow(setup.job, show, 400).catch(complain);
