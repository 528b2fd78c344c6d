// Keeps the query in the address, after the "#", which a browser never sends to a server.

export function readLink(start) {
  const fields = new URLSearchParams(location.hash.slice(1));
  const [wishes, positions] = [fields.getAll("q"), fields.getAll("at")];
  const people = Array.from({ length: Math.max(1, wishes.length) }, (_, index) => ({
    keywords: wishes[index] ?? "",
    at: positions[index] ?? start,
  }));
  return { people, options: Object.fromEntries(fields), shown: Math.max(0, parseInt(fields.get("shown")) || 0) };
}

export function writeLink({ people, options, shown }) {
  const fields = new URLSearchParams([
    ...people.flatMap(({ keywords, at }) => [["q", keywords], ["at", at]]),
    ...Object.entries(options),
    ...(shown ? [["shown", shown]] : []),
  ]);
  history.replaceState(null, "", `#${String(fields).replaceAll("%2C", ",")}`);
}

export async function copyLink({ currentTarget: control }) {
  try {
    await navigator.clipboard.writeText(location.href);
    control.textContent = "Link copied";
    setTimeout(() => (control.textContent = "Copy link"), 2000);
  } catch {
    // Browsers keep the clipboard from pages that are served without TLS.
    prompt("Copy this link:", location.href);
  }
}
