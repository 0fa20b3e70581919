// Written by `git receipts install`, which replaces any edits.
// Relays OpenCode's events to the git-receipts program, which makes every decision.
import { execFile, spawnSync } from "node:child_process";

const command = ["git-receipts", ["hook", "opencode"]];
const timeout = 60_000;

// A missing program, or any other failure, is an empty answer.
function parse(stdout) {
  try {
    return JSON.parse(stdout) ?? {};
  } catch {
    return {};
  }
}

export const GitReceipts = async ({ client, directory }) => {
  const models = new Map();
  const briefings = new Map();

  const payload = (sessionID, event) =>
    JSON.stringify({ ...event, cwd: directory, model: models.get(sessionID) });

  const ask = (sessionID, event) =>
    new Promise((resolve) => {
      const child = execFile(...command, { timeout }, (_, stdout) => resolve(parse(stdout)));
      child.stdin.on("error", () => {}).end(payload(sessionID, event));
    });

  const show = async ({ systemMessage: message }) => {
    if (!message) return;
    if (process.argv.includes("run")) console.error(message);
    else await client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {});
  };

  return {
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      if (!sessionID) return;
      if (!briefings.has(sessionID)) {
        briefings.set(
          sessionID,
          ask(sessionID, { type: "session.created", properties: { sessionID } }),
        );
      }
      const { context } = await briefings.get(sessionID);
      if (context && !system.includes(context)) system.push(context);
    },

    "chat.message": async ({ sessionID }, { message }) => {
      models.set(sessionID, message.model?.modelID);
    },

    "tool.execute.before": async (input, output) => {
      const answer = await ask(input.sessionID, { input, output });
      if (answer.reason) throw new Error(answer.reason);
      await show(answer);
    },

    "tool.execute.after": async (input, output) => {
      await ask(input.sessionID, { input, output });
    },

    "experimental.text.complete": async (input, output) => {
      await ask(input.sessionID, { input, output });
    },

    event: async ({ event }) => {
      if (event.type !== "session.idle") return;
      // `opencode run` exits without waiting for this handler, so it must not yield.
      const { stdout } = spawnSync(...command, {
        input: payload(event.properties.sessionID, event),
        timeout,
      });
      await show(parse(stdout));
    },
  };
};
