// A chat client as far as the cards can tell. `window.callServer` is the test's line to the real server.

import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

// What the specification gives a page that declares no policy.
const POLICY =
  "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; " +
  "img-src 'self' data:; media-src 'self' data:; connect-src 'none'";

const chat = { contexts: [], messages: [], calls: [], faults: [], held: [], bridge: undefined };
window.chat = chat;

/** A fault spoils the next call of its tool: `refused` before the server, `lost` after it, or `held` until released.
 * Any other kind lets that call pass. */
async function callTool({ name, arguments: args }) {
  chat.calls.push({ name, args });
  const index = chat.faults.findIndex((fault) => fault.tool === name);
  const kind = index < 0 ? undefined : chat.faults.splice(index, 1)[0].kind;
  if (kind === "refused") throw new Error("The connection is down.");
  if (kind === "held") await new Promise((release) => chat.held.push(release));
  const result = await window.callServer(name, args);
  if (kind === "lost") throw new Error("The reply was lost.");
  return result;
}

chat.open = async ({ html, args, result, hostContext, takesMessages }) => {
  await chat.bridge?.close();
  const frame = document.createElement("iframe");
  frame.sandbox = "allow-scripts";
  frame.style = "display: block; width: 100%; border: 0";
  frame.style.colorScheme = hostContext.theme ?? "normal";
  document.body.style = `margin: 0; background: ${hostContext.theme === "dark" ? "#16181d" : "#f7f5f0"}`;
  document.body.replaceChildren(document.createElement("textarea"), frame);
  document.querySelector("textarea").style = "position: absolute; opacity: 0; pointer-events: none";
  document.querySelector("textarea").focus();

  const capabilities = takesMessages ? { message: { text: {} }, updateModelContext: { text: {} } } : {};
  const bridge = new AppBridge(null, { name: "test", version: "1" }, { serverTools: {}, ...capabilities }, { hostContext });
  chat.bridge = bridge;
  bridge.oncalltool = callTool;
  bridge.onsizechange = ({ height }) => (frame.style.height = `${height}px`);
  if (takesMessages) {
    bridge.onmessage = async ({ content }) => {
      chat.messages.push(content[0].text);
      return {};
    };
    bridge.onupdatemodelcontext = async ({ content }) => {
      chat.contexts.push(content[0].text);
      return {};
    };
  }
  bridge.oninitialized = async () => {
    await bridge.sendToolInput({ arguments: args });
    if (result) await bridge.sendToolResult(result);
  };
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html.replace("<head>", `<head><meta http-equiv="Content-Security-Policy" content="${POLICY}">`);
};
