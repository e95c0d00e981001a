// What the Design view remembers. The grain that it works on is the Motor view's.

import { call } from "../shared/server.js";
import { remembered } from "../shared/store.js";

export const catalogue = await call("search/catalogue");
export const design = remembered("design", {
  mode: "neutral",
  limit: catalogue.neutral_limit,
  slivers: catalogue.sliver_limit,
  space: null,
  redesigned: null,
  request: null,
  radius: null,
  found: null,
  jobs: {},
});
