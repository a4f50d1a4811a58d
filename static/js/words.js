// Plain words for facts and skills. A name that the vocabulary lacks, such as a CSV's column, stands for itself.

export class Words {
  constructor({ facts = {}, skills = {} } = {}) {
    this.facts = new Map(Object.entries(facts));
    this.skills = new Map(Object.entries(skills));
  }

  fact(name) {
    return this.facts.get(name) ?? { words: name, unless: `not ${name}`, short: name, topic: "", where: "" };
  }

  clause(name, holds) {
    return holds ? this.fact(name).words : this.fact(name).unless;
  }

  skill(name) {
    return this.skills.get(name) ?? name;
  }
}
