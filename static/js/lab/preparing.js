// A lesson's words come from its models, so it waits for them.
import { complain, settled, setup } from "./page.js";

settled(`${setup.model.url}report.json`).then(() => location.reload(), complain);
