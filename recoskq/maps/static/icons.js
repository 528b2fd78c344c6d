// Small line drawings, on a grid of 24. They only decorate: each control also has words.

const OUTLINES = {
  address: "M12 21c-4-4-7-7-7-11a7 7 0 0 1 14 0c0 4-3 7-7 11zM12 8a2 2 0 1 0 0 4 2 2 0 0 0 0-4",
  calendar: "M4 6h16v14H4zM4 11h16M8 3v5M16 3v5",
  clock: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 7v5l3 2",
  close: "M6 6l12 12M18 6 6 18",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  end: "M6 21V4h12l-3 4.5 3 4.5H6",
  enlarge: "M4 10V4h6M20 14v6h-6M4 4l6 6M20 20l-6-6",
  friend: "M10 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M3 20c1-6 13-6 14 0M19 8v6M16 11h6",
  keep: "M7 4h10v16l-5-4-5 4z",
  link: "M9 15l6-6M11 6l1-1a5 5 0 0 1 7 7l-1 1M13 18l-1 1a5 5 0 0 1-7-7l1-1",
  locate: "M12 6a6 6 0 1 0 0 12 6 6 0 0 0 0-12M12 2v4M12 18v4M2 12h4M18 12h4M12 12h.01",
  next: "M9 5l7 7-7 7",
  phone: "M5 4h4l1 5-2 1c1 3 3 5 6 6l1-2 5 1v4c-8 2-17-7-15-15z",
  previous: "M15 5l-7 7 7 7",
  swap: "M4 8h15M15 4l4 4-4 4M20 16H5M9 12l-4 4 4 4",
  website: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18",
  wheelchair: "M10 3.5v.01M10 7v7h6l3 6M10 10h5M7 11a5 5 0 1 0 7 7",
};

export function icon(name) {
  const [drawing, outline] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  outline.setAttribute("d", OUTLINES[name]);
  drawing.setAttribute("viewBox", "0 0 24 24");
  drawing.setAttribute("class", "icon");
  drawing.setAttribute("aria-hidden", "true");
  drawing.append(outline);
  return drawing;
}
