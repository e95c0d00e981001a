// Choosing the selected grain's shape from pictures.

import { dialog } from "../shared/dialogs.js";
import { h, pathOf, svg } from "../shared/dom.js";
import { sentence } from "../shared/messages.js";
import { call } from "../shared/server.js";
import { button } from "../shared/widgets.js";
import { chooseAndOpen, DRAWINGS } from "./files.js";
import { catalogue, replaceGrain, selectedGrain } from "./model.js";

let gallery;

/** A section's port, or a solid's lengthwise outline. */
export function thumbnail({ radius, length, port, support, outline }) {
  const reach = 1.04 * radius;
  const viewBox = (
    outline ? [0, -reach, length, 2 * reach] : [-reach, -reach, 2 * reach, 2 * reach]
  ).join(" ");
  return svg(
    "svg.thumbnail",
    { viewBox, "aria-hidden": "true" },
    outline
      ? svg("path.propellant.edged", { d: pathOf(outline, true) })
      : [
          svg("circle.propellant.edged", { r: radius }),
          svg("path.port.edged", { d: pathOf(port, true) }),
          svg("circle.inert", { r: support }),
        ],
  );
}

async function chooseShape() {
  gallery ??= await call("grain/gallery");
  const { shape: current, outer_radius: radius, length, inhibited } = selectedGrain();
  const shape = await dialog("Choose a shape", ({ finish }) => ({
    body: h(
      ".gallery",
      Object.entries(gallery).map(([name, picture]) => {
        const { label, description } = catalogue.shapes[name];
        const caption = name === "tube" ? "Tube (BATES)" : sentence(label);
        return button([thumbnail(picture), caption], () => finish(name), {
          title: description,
          "aria-pressed": String(name === current),
          autofocus: name === current,
        });
      }),
    ),
    buttons: button("From a DXF or STL…", () => finish("drawn")),
  }));
  if (shape === "drawn") return chooseAndOpen("Open a drawing or a mesh", DRAWINGS);
  if (!shape || shape === current) return;
  const grain = await call("grain/starter", { shape, radius, length });
  if (shape === "end_burner") return replaceGrain({ ...grain, count: 1 });
  // A tube is chosen as a BATES segment, whose ends burn.
  replaceGrain(current === "end_burner" || shape === "tube" ? grain : { ...grain, inhibited });
}

export function shapeButton(id) {
  const { label, description } = catalogue.shapes[selectedGrain().shape];
  return button([h("strong", sentence(label)), h("span", "Change shape…")], chooseShape, {
    id,
    kind: "shape",
    title: description,
  });
}
