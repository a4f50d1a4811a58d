// Cutting and scaling the edges into one skill, and saving the result as a new model.
import { byId, el, setText, signed } from "../dom.js";
import { cellOf } from "./evidence.js";
import { ask, complain, edgeWords, factWords, follow, query, remember, words } from "./page.js";

export class Surgery {
  #report; #onChange; #factors;

  /** `onChange` is told the edits as the address carries them: `FACT-SKILLxFACTOR`, by their numbers. */
  constructor(model, report, onChange) {
    [this.#report, this.#onChange] = [report, onChange];
    this.#factors = new Map(query.getAll("edit").map((edit) => edit.split("x")));
    byId("effect").onchange = ({ target }) => {
      remember({ effect: target.value });
      this.#list();
    };
    byId("restore").onclick = () => {
      this.#factors.clear();
      this.#list();
      this.#onChange(null);
    };
    byId("save").onsubmit = (event) => {
      event.preventDefault();
      this.#save(model).catch(complain);
    };
  }

  /** Until the visitor chooses, the edges listed are those into the first decision's skill. */
  suggest(skill) {
    const { skills } = this.#report;
    if (byId("effect").length) return;
    byId("effect").append(...skills.map((name) => el("option", { value: name }, words.skill(name))));
    byId("effect").value = skills.includes(query.get("effect")) ? query.get("effect") : skill;
    this.#list();
  }

  get #edits() {
    return [...this.#factors].map((edit) => edit.join("x"));
  }

  #list() {
    const skill = byId("effect").value;
    const strength = (fact) => cellOf(this.#report, fact, skill, "strength");
    const parents = (this.#report.parents[skill] ?? []).toSorted((a, b) => Math.abs(strength(b)) - Math.abs(strength(a)));
    byId("edges").replaceChildren(...parents.map((fact) => this.#row(fact, skill, strength(fact))));
    if (!parents.length) byId("edges").append(el("p", { class: "muted" }, "No fact acts on this skill. Choose another."));
    this.#summarise();
  }

  #row(fact, skill, strength) {
    const key = `${this.#report.facts.indexOf(fact)}-${this.#report.skills.indexOf(skill)}`;
    const slider = el("input", { type: "range", min: 0, max: 2, step: 0.25, value: this.#factors.get(key) ?? 1, "aria-label": `Scale: ${factWords(fact)}` });
    const [figure, cut] = [el("output"), el("button", { type: "button", "aria-label": `Cut: ${factWords(fact)}` }, "Cut")];
    const row = el("div", {}, el("span", { title: fact }, factWords(fact)), el("b", { class: strength < 0 ? "lowers" : "raises" }, signed(strength)), slider, figure, cut);
    const show = () => {
      setText(figure, `× ${slider.value}`);
      cut.setAttribute("aria-pressed", row.classList.toggle("cut", slider.value === "0"));
    };
    slider.oninput = () => {
      if (slider.value === "1") this.#factors.delete(key);
      else this.#factors.set(key, slider.value);
      show();
      this.#summarise();
      this.#onChange(this.#edits);
    };
    cut.onclick = () => {
      slider.value = slider.value === "0" ? 1 : 0;
      slider.oninput();
    };
    show();
    return row;
  }

  #summarise() {
    const { facts, skills } = this.#report;
    const said = [...this.#factors].map(([key, factor]) => {
      const [fact, skill] = key.split("-");
      return `${edgeWords(facts[fact], skills[skill])} ${Number(factor) ? `× ${factor}` : "is cut"}`;
    });
    setText(byId("edits"), said.length ? `${said.join("; ")}.` : "The decision above follows each change. A cut skill no longer sees that fact.");
    for (const button of byId("save").querySelectorAll("button")) button.disabled = !said.length;
  }

  async #save(model) {
    const form = new FormData(byId("save"));
    for (const edit of this.#edits) form.append("edit", edit);
    const job = await follow(await ask(`${model.url}edit/`, form), ({ stage }) => setText(byId("saved"), `${stage}…`));
    if (job.error) return setText(byId("saved"), job.error);
    const { url, name, title, rows } = job.model;
    const link = (href, text) => el("a", { class: "button", href }, text);
    const play = el("form", { method: "post", action: `${url}play/` }, byId("save").elements.csrfmiddlewaretoken.cloneNode(), el("button", {}, "Play with the new model"));
    byId("saved").replaceChildren(el("span", {}, "Saved as ", el("a", { href: url }, title), "."),
      ...(rows ? [link(`${url}cost/`, "Measure what it costs"), play] : []), link(`/lab/compare/?b=${name}`, "Compare the two"));
  }
}
