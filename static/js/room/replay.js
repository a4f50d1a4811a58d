// A stored match, with every panel as it was.
import { byId, el, percent, setText } from "../dom.js";

/** The match's own address opens at its end, and its replay's address at `?step=`. */
export async function playReplay(setup, screen) {
  const response = await fetch(`${setup.base}record.json`, { headers: { Accept: "application/json" } }).catch(() => null);
  if (!response?.ok) return screen.overlay("The replay could not be loaded", "Reload the page to try again.");
  const replay = new Replay(setup, screen, await response.json());
  if (location.pathname === setup.base) replay.summarise();
  else replay.seek(Number(new URLSearchParams(location.search).get("step")) || 0);
}

class Replay {
  #setup; #screen; #record; #last; #marks; #step = 0; #timer = null;

  constructor(setup, screen, record) {
    [this.#setup, this.#screen, this.#record] = [setup, screen, record];
    this.#last = record.frames.length - 1;
    const decisions = record.decisions.map(({ decision }) => decision);
    this.#marks = {
      decision: decisions.map(({ step }) => step),
      delivery: record.deliveries.map(([step]) => step),
      backup: decisions.filter(({ via }) => via === "backup").map(({ step }) => step),
    };
    document.body.dataset.phase = "replay";
    screen.tickMs = setup.tick_ms;
    if (screen.mind) {
      screen.mind.models(record.models.seats);
      byId("gamma").disabled = true;
      setText(byId("llm"), record.made_with.llm?.split("/").at(-1) ?? "");
    }
    this.#wire();
  }

  #wire() {
    const stopAt = (step) => {
      this.#run(false);
      this.seek(step);
    };
    byId("replay-bar").hidden = false;
    Object.assign(byId("scrubber"), { max: this.#last, oninput: ({ target }) => stopAt(target.valueAsNumber) });
    byId("run").onclick = byId("watch-replay").onclick = () => this.#run(!this.#timer);
    byId("back").onclick = () => stopAt(this.#step - 1);
    byId("forward").onclick = () => stopAt(this.#step + 1);
    byId("speed").onchange = () => this.#run(Boolean(this.#timer));
    byId("what-if").onfocus = () => this.#run(false);
    byId("whose")?.addEventListener("change", () => this.seek(this.#step));
    for (const button of document.querySelectorAll("[data-jump]")) button.onclick = () => stopAt(this.#next(button.dataset.jump));
    // Under the summary keys do nothing, as they may have been meant for the game's last moment.
    addEventListener("keydown", (event) => {
      const button = { ArrowLeft: "back", ArrowRight: "forward", Space: "run" }[event.code];
      if (!button || event.target !== document.body || event.altKey || event.metaKey || !byId("overlay").hidden) return;
      event.preventDefault();
      byId(button).click();
    });
  }

  #next(kind) {
    return this.#marks[kind].find((step) => step > this.#step);
  }

  #run(on) {
    clearInterval(this.#timer);
    const length = this.#setup.tick_ms / byId("speed").value;
    this.#screen.kitchen.strideMs = Math.min(length, 220);
    if (on && this.#step === this.#last) this.seek(0);
    this.#timer = on ? setInterval(() => (this.#step < this.#last ? this.seek(this.#step + 1) : this.#run(false)), length) : null;
    setText(byId("run"), on ? "Pause" : "Play");
  }

  seek(wanted) {
    const step = Math.max(0, Math.min(Math.round(wanted), this.#last));
    const { frames, work, deliveries, decisions } = this.#record;
    const { mind, team } = this.#screen;
    this.#screen.overlay();
    this.#screen.frame(frames[step], { jump: step !== this.#step + 1 });
    this.#step = byId("scrubber").value = byId("what-if-step").value = step;
    team.work(work.findLast((message) => message.step <= step).seats, deliveries);
    const own = decisions.filter(({ decision }) => decision.seat === mind?.seat);
    const shown = own.findLast(({ decision }) => decision.step <= step) ?? own[0];
    if (shown) mind.decision(shown);
    mind?.gamma(shown?.decision.gamma);
    setText(byId("at"), `${step} / ${this.#last}`);
    byId("share").dataset.link = `${this.#setup.links.watch}replay/?step=${step}`;
    for (const button of document.querySelectorAll("[data-jump]")) button.disabled = this.#next(button.dataset.jump) === undefined;
    if (shown) Object.assign(byId("intervene"), { hidden: false, href: `/lab/intervene/?match=${this.#setup.token}&step=${step}&seat=${mind.seat}` });
    this.#offerWhatIfs(shown?.decision);
  }

  #offerWhatIfs(decision) {
    const { names, skills, steps } = this.#setup;
    const others = (decision?.candidates ?? []).filter(({ valid, skill }) => valid && skill !== decision.skill);
    byId("ask").disabled = byId("what-if").disabled = this.#step >= steps;
    byId("what-if").replaceChildren(
      ...names.map((name, seat) => el("option", { value: seat }, name === "You" ? "I play on from here" : `I take over: ${name}`)),
      ...others.map(({ skill }) => el("option", { value: `${decision.seat}:${skill}` }, `Force: ${skills[skill].toLowerCase()}`)));
  }

  summarise() {
    this.seek(this.#last);
    const { frames, deliveries, stats, error } = this.#record;
    const { names, what_if: whatIf, soup_points: points } = this.#setup;
    if (error) return this.#screen.overlay("The game was stopped", error, { extra: "ending" });
    const lines = [`${deliveries.length} ${deliveries.length === 1 ? "soup" : "soups"} served in ${this.#last} steps.`];
    if (whatIf) lines.push(`The original scored ${whatIf.deliveries.length * points}; this game left it at step ${whatIf.step}.`);
    stats.forEach(({ decisions, backups }, seat) => {
      if (decisions) lines.push(`${names[seat]} made ${decisions} decisions, ${percent(1 - backups / decisions)} of them with the language model.`);
    });
    this.#screen.overlay(`${frames.at(-1).score} points`, lines.join("\n"), { extra: "ending" });
  }
}
