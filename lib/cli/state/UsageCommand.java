package lib.cli.state;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import lib.api.ApiOptions;
import lib.cli.Action;
import lib.cli.Context;
import lib.core.Backend;
import lib.core.Failure;
import lib.core.Money;
import lib.core.Run;
import lib.host.Host;
import lib.host.Json;
import lib.render.Columns;
import lib.render.Messages;
import lib.store.Ledger;
import lib.store.Setting;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code usage}. */
@Command(
    description = "Show the API spend by day, and the subscription's quota left.",
    footer = "  pplx usage")
public final class UsageCommand extends Action {
  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Override
  protected void run(Context context) {
    Host host = context.host();
    List<Ledger.Day> days = new Ledger(host.home()).days();
    String budget = context.settings().get(Setting.DAILY_BUDGET);
    Map<String, Map<String, String>> quota = new LinkedHashMap<>();
    for (Backend backend : context.client(Run.Origin.CLI, ApiOptions.DEFAULT).backends().all()) {
      try {
        Map<String, String> left = backend.isSetUp() ? backend.quota() : Map.of();
        if (!left.isEmpty()) {
          quota.put(backend.name(), left);
        }
      } catch (Failure failure) {
        Messages.note(
            host, "The " + backend.name() + " backend's quota is unknown. " + failure.getMessage());
      }
    }
    if (json) {
      List<?> spend =
          days.stream()
              .map(day ->
                  Json.object(
                      "date",
                      day.date(),
                      "requests",
                      day.requests(),
                      "cost_usd",
                      day.usd(),
                      "estimated_usd",
                      day.estimatedUsd()))
              .toList();
      context.print(
          Json.pretty(Json.object("days", spend, "daily_budget", budget, "quota", quota)));
      return;
    }
    context.print(days.isEmpty() ? "No API spend so far." : "API spend:");
    Columns.print(host, days.stream().map(UsageCommand::row).toList());
    context.print(
        "daily-budget: "
            + (budget != null ? budget : "not set ($5 for the MCP server, off elsewhere)"));
    quota.forEach((name, left) -> {
      context.print("\nLeft on the subscription (" + name + "):");
      Columns.print(
          host,
          left.entrySet().stream().map(mode -> List.of(mode.getKey(), mode.getValue())).toList());
    });
  }

  private static List<String> row(Ledger.Day day) {
    return List.of(
        day.date(),
        Money.format(day.usd()),
        day.requests() + (day.requests() == 1 ? " request" : " requests"),
        day.estimatedUsd() > 0 ? Money.format(day.estimatedUsd()) + " of it estimated" : "");
  }
}
