import { loadConfig } from "../../config/config.js";
import { findConfig } from "../../config/locate.js";
import { type ConfiguredServer, takesSignIn } from "../../config/servers.js";
import { signOut, targetNamed } from "../../mcp/upstream/oauth/accounts.js";
import { reportError } from "../../runtime/report-error.js";
import { visible } from "../../util/text.js";
import { InputError } from "../../yaml/problem.js";
import { openBrowser } from "../open-browser.js";

const say = (line: string): void => console.log(visible(line));

export async function loginCommand(
  named: string | undefined,
  flags: { config?: string; browser: boolean },
): Promise<number> {
  const { servers, names } = serversMeant(named, flags.config);
  const { asksForSignIn, signIn } = await import("../../mcp/upstream/oauth/sign-in.js");
  return forEach(names, async (name) => {
    const target = targetNamed(name, servers);
    if (names.length > 1 && !(await asksForSignIn(target)))
      return say(`"${name}" asks for no new sign-in. Name it to sign in all the same.`);
    await signIn(target, {
      open(page) {
        say(`To sign in to "${name}", open this page:`);
        say(page);
        if (flags.browser)
          openBrowser(page, () => console.error("No browser could be opened. Open the page yourself."));
      },
    });
    say(`Signed in to "${name}".`);
  });
}

export async function logoutCommand(named: string | undefined, flags: { config?: string }): Promise<number> {
  const { servers, names } = serversMeant(named, flags.config);
  return forEach(names, async (name) =>
    say((await signOut(targetNamed(name, servers))) ? `Signed out of "${name}".` : `Not signed in to "${name}".`),
  );
}

/** No module is run, and no server is started. */
function serversMeant(
  named: string | undefined,
  configFile = findConfig(process.cwd()),
): { servers: readonly ConfiguredServer[]; names: string[] } {
  const { servers } = loadConfig(configFile);
  const names =
    named === undefined ? servers.filter(({ entry }) => takesSignIn(entry)).map(({ name }) => name) : [named];
  if (names.length === 0)
    throw new InputError("No server here takes a sign-in. One that does has a url, and no Authorization header.");
  return { servers, names };
}

/** One server's failure does not keep the person from the others. */
async function forEach(names: string[], work: (name: string) => Promise<void>): Promise<number> {
  let exitCode = 0;
  for (const name of names) {
    await work(name).catch((error: unknown) => {
      reportError(error);
      exitCode = Math.max(exitCode, error instanceof InputError ? 2 : 1);
    });
  }
  return exitCode;
}
