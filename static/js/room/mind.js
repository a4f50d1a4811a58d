// The agent's panels: its reason, scores, matrix and guess about its partner, linked by the pointer.
import { Breakdown } from "../breakdown.js";
import { byId, capital, el, fixed, percent, setText, signed } from "../dom.js";
import { Matrix } from "../matrix.js";
import { Words } from "../words.js";

const LEGEND = "Blue + makes a skill likelier, orange − less likely; lit facts hold now. Edges are the habits of those who played, not laws of the kitchen.";
const BACKUP = "The agent plays Causal Backup Actions.";

export class Mind {
  #setup; #kitchen; #words; #breakdown; #matrix; #seat; #models = []; #latest = [];

  constructor(setup, kitchen) {
    this.#setup = setup;
    this.#kitchen = kitchen;
    this.#words = new Words(setup);
    const point = (fact, skill) => this.#point(fact, skill);
    this.#breakdown = new Breakdown(byId("breakdown"), byId("shares"), this.#words, point);
    this.#matrix = new Matrix(byId("matrix"), this.#words, point);
    const seats = [0, 1].filter((seat) => setup.thinks[seat]);
    this.#seat = seats[0];
    const whose = byId("whose");
    whose.hidden = seats.length < 2;
    whose.append(...seats.map((seat) => el("option", { value: seat }, `${["Blue", "Green"][seat]} hat: ${setup.names[seat]}`)));
    whose.onchange = () => {
      this.#seat = Number(whose.value);
      this.models(this.#models);
      this.#show();
    };
    byId("measure").onchange = () => this.models(this.#models);
    this.#matrix.draw({ facts: [], skills: [] });
  }

  get seat() {
    return this.#seat;
  }

  models(models) {
    this.#models = models;
    const model = models[this.#seat];
    this.#matrix.draw(model ?? { facts: [], skills: [] }, byId("measure").value);
    Object.assign(byId("explore"), { hidden: !model || model.name.includes(":"), href: `/lab/models/${model?.name}/` });
    this.#point();
  }

  decision(message) {
    const { seat } = message.decision;
    if (this.#latest[seat] === message) return;
    this.#latest[seat] = message;
    if (seat === this.#seat) this.#show();
  }

  #show() {
    if (!this.#latest[this.#seat]) return;
    const { decision, why } = this.#latest[this.#seat];
    setText(byId("why"), `“${why}”`);
    this.#breakdown.show(decision);
    this.#matrix.light(decision.facts, decision.skill);
    const entry = (label, text) => [el("dt", {}, label), el("dd", {}, text)];
    const said = (decision.thoughts ?? []).flatMap(({ label, text, p }) =>
      entry(`${capital(label)}, in the model's own words${p == null ? "" : ` (p = ${p.toPrecision(2)})`}`, text));
    if (said.length && !byId("words").dataset.offered) Object.assign(byId("words"), { open: true }).dataset.offered = "yes";
    byId("words").lastChild.replaceChildren(...said, ...entry("The situation it was given", decision.prompt),
      ...(decision.note ? entry("Settings", decision.note) : []));
  }

  guess(intents) {
    const guess = intents[this.#seat]?.guess;
    const who = this.#setup.seat === 1 - this.#seat ? "you are" : "they are";
    const record = guess?.checked ? `; right ${guess.hits} of ${guess.checked}` : "";
    const skill = guess && this.#words.skill(guess.skill).toLowerCase();
    setText(byId("guess"), guess ? `I think ${who} about to ${skill} (${percent(guess.confidence)} sure${record}).` : "");
  }

  gamma(value) {
    byId("gamma-knob").hidden = value == null;
    if (value == null) return;
    byId("gamma").value = value;
    setText(byId("gamma-value"), `γ ${fixed(value)}`);
  }

  /** How the language model is doing, from the worker's heartbeat. */
  language({ state, model, device, done, total }, pondering) {
    const text = {
      absent: `No language model is running yet. ${BACKUP}`,
      loading: `Loading the language model. ${BACKUP}`,
      downloading: `Downloading the language model (${percent(done / total)}). ${BACKUP}`,
      unavailable: `The language model could not be loaded. ${BACKUP}`,
      ready: pondering ? `${model} is writing its answer…` : `${model} on ${device}${done < total ? `, scoring ahead (${percent(done / total)})` : ""}`,
    }[state];
    if (byId("llm").textContent === text) return;
    byId("llm").replaceChildren(text, done < total && state !== "unavailable" ? el("progress", { value: done, max: total }) : "");
  }

  #point(fact, skill) {
    this.#kitchen.light(fact && this.#words.fact(fact).where, this.#seat);
    this.#matrix.point(fact, skill);
    this.#breakdown.point(fact);
    const model = this.#models[this.#seat];
    const [row, column] = [model?.skills.indexOf(skill), model?.facts.indexOf(fact)];
    let text = model ? LEGEND : "This agent has no causal model to show.";
    if (column >= 0) text = `${capital(this.#words.fact(fact).words)} (${fact})`;
    if (column >= 0 && row >= 0) {
      text += ` → ${this.#words.skill(skill).toLowerCase()}: strength ${signed(model.strength[row][column])}, ` +
        `edge probability ${fixed(model.probability[row][column])}.`;
    }
    setText(byId("cell"), text);
  }
}
