package lib.cli.state;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import lib.cli.Action;
import lib.cli.Context;
import lib.host.Invocation;
import lib.host.Json;
import lib.render.Columns;
import lib.render.Messages;
import lib.store.Setting;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code config} and the commands under it. */
@Command(
    description = "List the settings.",
    footer = {"  pplx config", "  pplx config set daily-budget 2.50"})
public final class ConfigCommand extends Action {
  @Option(names = "--json", description = "Print those that are set as JSON.")
  boolean json;

  @Override
  protected void run(Context context) {
    Map<Setting, String> values = context.settings().all();
    if (json) {
      Map<String, String> named = new LinkedHashMap<>();
      values.forEach((setting, value) -> named.put(setting.key(), value));
      context.print(Json.pretty(named));
    } else {
      Columns.print(
          context.host(),
          Stream.of(Setting.values())
              .map(setting -> List.of(setting.key(), values.getOrDefault(setting, "(not set)")))
              .toList());
    }
  }

  /** A command about one setting. */
  abstract static class OneSetting extends Action {
    @Parameters(index = "0", paramLabel = "KEY", description = "As pplx config lists them.")
    String key = "";
  }

  /** {@code config get}. */
  @Command(
      description = "Print a setting, or nothing if it is not set.",
      footer = "  pplx config get backend")
  public static final class GetSetting extends OneSetting {
    @Override
    protected void run(Context context) {
      Optional.ofNullable(context.settings().get(Setting.named(key))).ifPresent(context::print);
    }
  }

  /** {@code config set}. */
  @Command(description = "Change a setting.", footer = "  pplx config set daily-budget 2.50")
  public static final class Change extends OneSetting {
    @Parameters(index = "1", paramLabel = "VALUE", description = "Its new value.")
    String value = "";

    @Override
    protected void run(Context context) {
      Setting setting = Setting.named(key);
      context.settings().set(setting, value);
      if (setting == Setting.HISTORY && !context.settings().isOn(setting, true)) {
        Messages.aside(
            context.host(),
            Invocation.inHint(
                context.host(), "What is already saved stays until: pplx history clear"));
      }
    }
  }

  /** {@code config unset}. */
  @Command(
      description = "Put a setting back to its default.",
      footer = "  pplx config unset fallback")
  public static final class Unset extends OneSetting {
    @Override
    protected void run(Context context) {
      context.settings().set(Setting.named(key), null);
    }
  }
}
