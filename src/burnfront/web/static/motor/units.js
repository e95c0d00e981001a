// The one switch of units, which stands in whichever of Motor and Design is on show.

import { segments } from "../shared/widgets.js";
import { reshown, state } from "./model.js";

export const unitSwitch = segments(
  "Units",
  [
    ["metric", "Metric"],
    ["imperial", "Imperial"],
  ],
  state.system,
  (system) => {
    state.system = system;
    reshown();
  },
);
