// Calls the server. Addresses are relative, so the page also works under a prefix.

async function call(path, options) {
  let response;
  try {
    response = await fetch(`api/${path}`, options);
  } catch (error) {
    throw error.name === "AbortError" ? error : new Error("The server cannot be reached.");
  }
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.detail ?? `The server answered with the status ${response.status}.`);
}

export async function get(path, parameters = {}, signal = undefined) {
  return (await call(`${path}?${new URLSearchParams(parameters)}`, { signal })).json();
}

/** The response to a search by one person or by several. */
export function search({ people, ...options }, signal = undefined) {
  const [path, body] = people.length > 1 ? ["group", { people, ...options }] : ["search", { ...people[0], ...options }];
  const headers = { "Content-Type": "application/json" };
  return call(path, { method: "POST", headers, body: JSON.stringify(body), signal });
}

/** Wraps a task so that starting it again abandons the earlier run. The task is given a signal first. */
export function latestOnly(task, onError = () => {}) {
  let running;
  return async (...values) => {
    running?.abort();
    const { signal } = (running = new AbortController());
    try {
      await task(signal, ...values);
    } catch (error) {
      if (!signal.aborted) onError(error);
    }
  };
}
