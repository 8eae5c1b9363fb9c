// The page's side of MCP Apps: JSON-RPC with the host, by postMessage.

const PROTOCOL_VERSION = "2026-01-26";
const METHOD_NOT_FOUND = -32601;
// Longer than the server waits for a locked memory.
const PATIENCE_MS = 40_000;

class Host {
  #requests = new Map();
  #listeners = new Map();
  #count = 0;
  context = {};

  constructor() {
    addEventListener("message", (event) => {
      if (event.source === parent && event.data?.jsonrpc === "2.0") this.#receive(event.data);
    });
    this.on("ping", () => {});
  }

  on(method, listener) {
    this.#listeners.set(method, listener);
  }

  /** Shakes hands. `onContext` is called now, and whenever the host's theme or locale changes. */
  async connect(onContext) {
    const update = (changed) => {
      this.context = { ...this.context, ...changed };
      onContext();
    };
    this.on("ui/notifications/host-context-changed", update);
    const hello = { protocolVersion: PROTOCOL_VERSION, appInfo: SETTINGS.app, appCapabilities: {} };
    const answer = await this.#request("ui/initialize", hello);
    update(answer.hostContext);
    this.#send({ method: "ui/notifications/initialized", params: {} });
    new ResizeObserver(() => this.#reportHeight()).observe(document.body);
  }

  async callTool(name, args) {
    const answered = this.#request("tools/call", { name, arguments: args });
    const late = new Promise((_, reject) => setTimeout(() => reject(new Error(label("no_answer"))), PATIENCE_MS));
    return contentOf(await Promise.race([answered, late]));
  }

  /** Replaces what the tutor will see on its next turn. It starts no turn. */
  setContext(text) {
    return this.#request("ui/update-model-context", { content: [{ type: "text", text }] });
  }

  /** Speaks for the learner, which starts a turn. */
  async say(text) {
    const result = await this.#request("ui/message", { role: "user", content: [{ type: "text", text }] });
    if (result.isError) throw new Error("The host refused the message.");
  }

  #reportHeight() {
    const height = Math.ceil(document.body.getBoundingClientRect().height);
    this.#send({ method: "ui/notifications/size-changed", params: { height } });
  }

  #send(message) {
    parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  }

  #request(method, params) {
    const id = ++this.#count;
    return new Promise((resolve, reject) => {
      this.#requests.set(id, { resolve, reject });
      // Through JSON, which leaves out the arguments that are undefined.
      this.#send({ id, method, params: JSON.parse(JSON.stringify(params)) });
    }).finally(() => this.#requests.delete(id));
  }

  async #receive({ id, method, params, result, error }) {
    if (!method) {
      const request = this.#requests.get(id);
      if (error) request?.reject(new Error(error.message));
      else request?.resolve(result);
      return;
    }
    const listener = this.#listeners.get(method);
    await listener?.(params);
    if (id === undefined) return;
    if (listener) this.#send({ id, result: {} });
    else this.#send({ id, error: { code: METHOD_NOT_FOUND, message: "Method not found" } });
  }
}

/** A tool's result as an object. Its text holds the same, for a host that passes on nothing else. */
function contentOf(result) {
  const text = result.content?.[0]?.text;
  if (result.isError) throw new Error(text);
  return result.structuredContent ?? JSON.parse(text);
}

const host = new Host();
