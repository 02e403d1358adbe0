package lib.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.List;
import lib.host.Json;

/**
 * What Playwright's driver does as it exits. It removes its workspace, and where asked, what the
 * browser remembers. The driver ends after the browser, and also when pplx has been killed, so it
 * is the one that can always clean up. The script also keeps the driver running through Ctrl-Z.
 */
final class CleanUpScript {
  /** The login, and what a person may have set up in the sign-in window. All else is forgotten. */
  private static final String KEPT =
      "^(Cookies|Network$|(Secure )?Preferences|Login Data|Bookmarks|(Local )?Extension)";

  private static final String SOURCE =
      """
      (plan => {
        const fs = require('fs'), path = require('path');
        const remove = tree => fs.rmSync(tree, {recursive: true, force: true, maxRetries: 3});
        // Guests work through this driver, so it must not be suspended along with its pplx.
        process.on('SIGTSTP', () => {});
        process.on('exit', code => {
          try {
            // If another process has taken over the profile, it forgets when its browser closes.
            if (fs.existsSync(plan.forget)
                && JSON.parse(fs.readFileSync(plan.invitation)).holder === plan.id) {
              const user = path.join(plan.data, 'Default');
              fs.readdirSync(user).filter(name => !name.match(plan.kept))
                  .forEach(name => remove(path.join(user, name)));
              remove(path.join(plan.data, 'segmentation_platform'));
              // After a crash of the driver, the browser may still be writing.
              if (code === 0) remove(plan.forget);
            }
          } finally {
            plan.folders.forEach(remove);
          }
        });
      })
      """;

  private CleanUpScript() {}

  /** Writes the script into the workspace, and returns its path. */
  static Path write(Profile profile, Workspace workspace, Path sockets) {
    Json.Fields plan =
        Json.with("id", workspace.id)
            .with("folders", List.of(sockets.toString(), workspace.folder.toString()))
            .with("forget", profile.forgetMark().toString())
            .with("invitation", profile.invitation().toString())
            .with("data", profile.browserData().toString())
            .with("kept", KEPT);
    Path script = workspace.folder.resolve("clean-up.cjs");
    profile.write(script, (SOURCE + "(" + Json.write(plan) + ");\n").getBytes(UTF_8));
    return script;
  }
}
