// The lab's front page shows the agent's strongest edges, from its live model.
import { byId } from "../dom.js";
import { Graph } from "./graph.js";
import { complain, settled, setup } from "./page.js";

const EDGES = 10;
const graph = new Graph(byId("graph"), (fact, skill) => graph.point(fact, skill),
  (fact, skill) => location.assign(`${setup.model.url}?${new URLSearchParams({ fact, skill })}`));

byId("graph").append(byId("waiting"));
settled(`${setup.model.url}report.json`).then(({ report }) => {
  const edges = report.edges.filter(({ through }) => !through.length).slice(0, EDGES).map((edge) => ({ ...edge, value: edge.strength }));
  graph.draw({ skills: report.skills, edges, empty: "this model has no edges." });
}, complain);
