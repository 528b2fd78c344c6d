// A button that saves a response as a file.

import { button, element } from "./dom.js";

export function downloadButton(label, name, fetchFile, onError) {
  const download = async () => {
    const href = URL.createObjectURL(await (await fetchFile()).blob());
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  return button({ class: "quiet", click: () => download().catch(onError) }, label);
}
