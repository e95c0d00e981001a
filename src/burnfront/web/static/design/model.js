// What the Design view remembers. The motor and the brief are in the Motor view's history.

import { state } from "../motor/model.js";
import { call } from "../shared/server.js";
import { remembered } from "../shared/store.js";

export const catalogue = await call("search/catalogue");
export const design = remembered("design", {
  mode: "neutral",
  limit: catalogue.neutral_limit,
  slivers: catalogue.sliver_limit,
  space: null,
  shows: "neutrality",
  found: null,
  jobs: {},
});

// burnfront 0.1 kept the brief here, outside the history.
if (design.request)
  state.brief ??= {
    ...design.request,
    points: { [design.request.quantity]: design.request.points },
  };
delete design.request;
