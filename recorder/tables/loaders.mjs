// What the scripts share that put questions to an agent's own loaders.
import process from "node:process";
import { createInterface } from "node:readline";

// Taken before the agent is imported, which may redirect it.
const write = process.stdout.write.bind(process.stdout);

/** Answers a question on each line. */
export async function serve(methods) {
  for await (const line of createInterface({ input: process.stdin })) {
    const { id, method, params } = JSON.parse(line);
    write(`\n${JSON.stringify({ id, result: await methods[method](params) })}\n`);
  }
}

/** The names of the servers for which `transport` gives something that starts. */
export async function startedServers(servers, transport) {
  const names = [];
  for (const [name, server] of Object.entries(servers ?? {})) {
    try {
      const made = await transport(name, server);
      if (!server.url && !server.httpUrl) {
        await made.start();
        await made.close();
      }
      names.push(name);
    } catch {
      continue;
    }
  }
  return names;
}

/** The event, the group and the index of each handler that `registry` takes. */
export function loadedHandlers(hooks, registry) {
  registry.processHooksConfiguration(hooks ?? {}, "project");
  const isLoaded = (handler) => registry.getAllHooks().some((hook) => hook.config === handler);
  const listed = (value) => (Array.isArray(value) ? value : []);
  return Object.entries(hooks ?? {}).flatMap(([event, groups]) =>
    listed(groups).flatMap((group, at) =>
      listed(group?.hooks).flatMap((handler, index) => (isLoaded(handler) ? [[event, at, index]] : [])),
    ),
  );
}
