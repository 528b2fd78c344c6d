// A tap on the map, or Enter on it, offers to start or to end there. A tap alone changes nothing.

import { step } from "./chips.js";
import { element } from "./dom.js";
import { t } from "./language.js";
import { nameOf } from "./people.js";

// In milliseconds. The offer waits this long, so that it does not open under a double tap that zooms.
const DOUBLE_TAP = 280;

export function offerPicking(page, map) {
  const { leaflet } = map;
  const container = leaflet.getContainer();
  const popup = L.popup({
    closeButton: false,
    minWidth: 180,
    autoPanPaddingTopLeft: [8, 60],
    autoPanPaddingBottomRight: [60, 8],
  });
  let [timer, closesPopup] = [null, false];

  function dismiss() {
    clearTimeout(timer);
    if (popup.getElement()?.contains(document.activeElement)) container.focus();
    popup.close();
  }

  function offer(latLng) {
    const [at, { plan }] = [page.positions.text(map.toPosition(latLng)), page];
    const choice = (label, action) =>
      step(label, (event) => {
        // The map would take the click for its own, once the popup has gone.
        event.stopPropagation();
        dismiss();
        action();
      });
    const starts = plan.people.map((_, index) => {
      const label = plan.people.length > 1 ? t("{name} starts here", { name: nameOf(plan, index) }) : t("Start here");
      return choice(label, () => page.move(index, at));
    });
    const end = choice(t("End here"), () =>
      page.change(({ options }) => Object.assign(options, { end: at, endName: undefined })),
    );
    popup
      .setLatLng(latLng)
      .setContent(element("div", { class: "steps" }, starts, end))
      .openOn(leaflet);
    return starts[0];
  }

  // A tap that closes a popup means no more than that.
  leaflet.on(
    "preclick",
    () => (closesPopup = [popup, ...[...map.pins.values()].map((pin) => pin.getPopup())].some((each) => each.isOpen())),
  );
  leaflet.on("click", ({ latlng }) => {
    clearTimeout(timer);
    if (!closesPopup) timer = setTimeout(() => offer(latlng), DOUBLE_TAP);
  });
  leaflet.on("dblclick zoomstart", dismiss);
  container.addEventListener("keyup", () => container.classList.add("keyed"));
  container.addEventListener("pointerdown", () => container.classList.remove("keyed"));
  container.addEventListener("keydown", (event) => {
    if (event.key === "Escape") dismiss();
    if (event.key !== "Enter" || event.target !== container) return;
    event.preventDefault();
    offer(leaflet.getCenter()).focus({ preventScroll: true });
  });
}
