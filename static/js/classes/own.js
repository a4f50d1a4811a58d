// The form that opens a class.
import { byId } from "../dom.js";
import { KitchenView } from "../kitchen.js";
import { offerPartners } from "./partners.js";

const form = byId("new-class");
form.querySelectorAll("[data-grid]").forEach((canvas) => new KitchenView(canvas, canvas.dataset.grid.split("\n")));
form.onchange = () => offerPartners(form);
offerPartners(form);
