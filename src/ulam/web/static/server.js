// Requests to the server. Each error's message is fit to show.

/** @type {(route: string, body?: object, signal?: AbortSignal) => Promise<Response>} */
async function send(route, body, signal) {
  const posted = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(`page/${route}`, { ...posted, signal }).catch(() => {
    throw new Error("The server does not answer. Is it running?");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({ detail: "The server met a fault." }));
  throw new Error(refusal.detail);
}

/** @type {(route: string, body?: object, signal?: AbortSignal) => Promise<any>} */
export const ask = async (route, body, signal) => (await send(route, body, signal)).json();

/**
 * The newest result so far, again and again.
 * @type {(route: string, body: object, signal: AbortSignal) => AsyncGenerator<any>}
 */
export const follow = async function* (route, body, signal) {
  const reader = (await send(route, body, signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part; reader && !(part = await reader.read()).done;) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop() ?? "";
    const result = JSON.parse(lines.at(-1) ?? "null");
    signal.throwIfAborted();
    if (result?.detail) throw new Error(result.detail);
    if (result) yield result;
  }
};

export const messageOf = (/** @type {unknown} */ error) => (error instanceof Error ? error.message : String(error));

/** Keeps only its newest task alive, and shows that task's error. */
export class Channel {
  #controller = new AbortController();

  /** @param {HTMLElement} errorLine */
  constructor(errorLine) {
    this.errorLine = errorLine;
    addEventListener("pagehide", () => this.cancel());
  }

  cancel() {
    this.#controller.abort();
  }

  /**
   * @param {(signal: AbortSignal) => Promise<unknown>} task
   * @returns {Promise<"done" | "failed" | "cancelled">}
   */
  async run(task) {
    this.cancel();
    const { signal } = (this.#controller = new AbortController());
    this.errorLine.textContent = "";
    try {
      await task(signal);
      return "done";
    } catch (error) {
      if (signal.aborted) return "cancelled";
      this.errorLine.textContent = messageOf(error);
      if (this.errorLine.matches(".error")) this.errorLine.scrollIntoView({ block: "nearest" });
      return "failed";
    }
  }
}
