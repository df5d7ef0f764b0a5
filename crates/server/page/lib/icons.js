// Line icons on a 24 x 24 grid. They go with a word, or with a label for screen readers.

/** @type {Record<string, string>} */
const PATHS = {
  back: "M15 5l-7 7 7 7",
  blocks: "M3 21h18M6 21v-9h4v9M14 21v-9h4v9M4 12l8-8 8 8z",
  book: "M12 6C9 4 6 4 3 5v14c3-1 6-1 9 1 3-2 6-2 9-1V5c-3-1-6-1-9 1zM12 6v14",
  bulb: "M9 18h6M10 21h4M9 15c0-2-3-3-3-6a6 6 0 0 1 12 0c0 3-3 4-3 6z",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 10a3 3 0 1 0 0 6 3 3 0 0 0 0-6z",
  card: "M6 3h12v18H6zM9 15l3-6 3 6z",
  check: "M4 13l5 5L20 6",
  cross: "M6 6l12 12M18 6L6 18",
  download: "M12 4v11M7 11l5 5 5-5M4 20h16",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
  film: "M3 5h18v14H3zM7 5v14M17 5v14M3 12h4M17 12h4",
  flag: "M5 21V4h13l-3 4.5 3 4.5H5",
  hand: "M8 13V5.5a1.5 1.5 0 0 1 3 0V11 4a1.5 1.5 0 0 1 3 0v7-5a1.5 1.5 0 0 1 3 0v6-3a1.5 1.5 0 0 1 3 0v6c0 8-10 9-13 3l-3-5c0-2 2.5-2 4 1z",
  hourglass: "M6 3h12M6 21h12M7 3c0 6 5 6 5 9s-5 3-5 9M17 3c0 6-5 6-5 9s5 3 5 9",
  list: "M9 6h12M9 12h12M9 18h12M4 6h.01M4 12h.01M4 18h.01",
  more: "M5 12h.01M12 12h.01M19 12h.01",
  mute: "M3 9h4l5-4v14l-5-4H3zM16 9l6 6M22 9l-6 6",
  next: "M9 5l7 7-7 7",
  pause: "M8 5v14M16 5v14",
  pencil: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  phone: "M7 2h10v20H7zM11 18h2",
  play: "M7 4l13 8-13 8z",
  plus: "M12 5v14M5 12h14",
  print: "M7 8V3h10v5M7 17H3V8h18v9h-4M7 14h10v7H7z",
  question: "M8 8a4 4 0 1 1 6 3.5c-1.5 1-2 1.5-2 3.5M12 20h.01",
  redo: "M16 4l5 5-5 5M21 9H10a6 6 0 0 0 0 12h4",
  ruler: "M2 8h20v8H2zM7 8v3M12 8v4M17 8v3",
  scales: "M12 3v18M7 21h10M5 6h14M5 6l-3 8c2 2 4 2 6 0zM19 6l-3 8c2 2 4 2 6 0z",
  sound: "M3 9h4l5-4v14l-5-4H3zM16 9c2 2 2 4 0 6M19 6c3 4 3 8 0 12",
  swap: "M4 8h15l-4-4M20 16H5l4 4",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 14h10l1-14",
  turn: "M20 12a8 8 0 1 1-3-6.2M18 2v5h-5",
  tv: "M3 5h18v12H3zM8 21h8M12 17v4",
  undo: "M8 4L3 9l5 5M3 9h11a6 6 0 0 1 0 12h-4",
  upload: "M12 16V5M7 9l5-5 5 5M4 20h16",
  warning: "M12 3l10 18H2zM12 10v5M12 18h.01",
};

/** @param {string} name */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const element = document.createElementNS(namespace, "svg");
  element.setAttribute("class", "icon");
  element.setAttribute("viewBox", "0 0 24 24");
  element.setAttribute("aria-hidden", "true");
  element.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", PATHS[name]);
  return element;
}
