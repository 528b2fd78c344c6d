// Calls the server. Addresses are relative, so the page also works under a prefix.

// In milliseconds. A server gives up on a search long before this.
const PATIENCE = 15_000;

/** `status` is 0 if no reply came. A refusal's data, such as its `choices`, are further fields. */
export class CallError extends Error {
  constructor(status, { detail, ...data } = {}) {
    super(detail);
    Object.assign(this, { status, ...data });
  }
}

async function call(path, options, signal) {
  const ending = new AbortController();
  const timer = setTimeout(() => ending.abort(), PATIENCE);
  signal?.throwIfAborted();
  signal?.addEventListener("abort", () => ending.abort());
  try {
    const response = await fetch(`api/${path}`, { ...options, signal: ending.signal });
    if (response.ok) return await response.json();
    throw new CallError(response.status, await response.json().catch(() => ({})));
  } catch (error) {
    throw error instanceof CallError || signal?.aborted ? error : new CallError(0);
  } finally {
    clearTimeout(timer);
  }
}

export function get(path, parameters = {}, signal = undefined) {
  return call(`${path}?${new URLSearchParams(parameters)}`, {}, signal);
}

export function post(path, body, signal = undefined) {
  return call(
    path,
    { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) },
    signal,
  );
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
