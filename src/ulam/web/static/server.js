// Requests to the server. A channel keeps only its newest request alive.

async function send(path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body), signal });
  if (!response.ok) throw new Error((await response.json()).detail);
  return response;
}

export class Channel {
  #controller = new AbortController();

  constructor(errorLine) {
    this.errorLine = errorLine;
  }

  cancel() {
    this.#controller.abort();
  }

  // Resolves to true if the task ran to its end, false if it failed, and null if it was cancelled.
  async run(task) {
    this.cancel();
    const { signal } = (this.#controller = new AbortController());
    const post = async (path, body) => (await send(path, body, signal)).json();
    this.errorLine.textContent = "";
    try {
      await task(post, (path, body) => lines(path, body, signal));
      return true;
    } catch (error) {
      if (signal.aborted) return null;
      const gone = error instanceof TypeError;
      this.errorLine.textContent = gone ? "The server does not answer. Is it running?" : error.message;
      return false;
    }
  }
}

async function* lines(path, body, signal) {
  const reader = (await send(path, body, signal)).body.getReader();
  const decoder = new TextDecoder();
  let rest = "";
  for (let part; !(part = await reader.read()).done; ) {
    const whole = (rest + decoder.decode(part.value, { stream: true })).split("\n");
    rest = whole.pop();
    if (whole.length && !signal.aborted) yield JSON.parse(whole.at(-1));
  }
}
