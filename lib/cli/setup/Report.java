package lib.cli.setup;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import lib.cli.Context;
import lib.core.Check;
import lib.core.Names;
import lib.core.Text;
import lib.host.ApiKey;
import lib.host.Host;
import lib.host.Invocation;
import lib.host.Json;

/** What {@code doctor} prints. It hides the key, the user's home folder and any mail address. */
final class Report {
  private final Context context;
  private final boolean json;
  private final List<Object> all = new ArrayList<>();

  Report(Context context, boolean json) {
    this.context = context;
    this.json = json;
  }

  /** Prints a group of checks at once, because the next group may take a while. */
  void add(String group, List<Check> checks) {
    StringBuilder text = new StringBuilder(group);
    for (Check check : checks) {
      String detail = safe(check.detail());
      String fix = safe(Invocation.inHint(context.host(), check.fix()));
      all.add(
          Json.object(
              "group",
              group,
              "name",
              check.name(),
              "state",
              check.state(),
              "detail",
              detail,
              "fix",
              fix.isEmpty() ? null : fix));
      String state = check.state() == Check.Standing.FAILED ? "FAILED" : Names.of(check.state());
      text.append(String.format("\n  %-9s %s: %s", state, check.name(), detail));
      text.append(fix.isEmpty() ? "" : "\n            fix: " + fix);
    }
    if (!json) {
      context.print(text.toString());
      context.host().out().flush();
    }
  }

  void finish(boolean ready) {
    if (json) {
      context.print(Json.pretty(Json.object("ready", ready, "checks", all)));
    }
  }

  String safe(String text) {
    Host host = context.host();
    String line = ApiKey.hide(Text.oneLine(text), host);
    Path home = host.userHome();
    return (home.getNameCount() == 0 ? line : line.replace(home.toString(), "$HOME"))
        .replaceAll("[\\w.+-]{1,64}@[\\w-]{1,64}\\.[A-Za-z][\\w.-]*", "(address)");
  }
}
