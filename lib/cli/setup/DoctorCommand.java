package lib.cli.setup;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lib.api.ApiOptions;
import lib.cli.Action;
import lib.cli.Context;
import lib.client.Client;
import lib.client.Route;
import lib.core.Answer;
import lib.core.Backend;
import lib.core.Check;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Money;
import lib.core.Question;
import lib.core.Run;
import lib.host.Disk;
import lib.host.Host;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code doctor}. */
@Command(
    description = {
      "Check each backend and the launcher, and say how to mend what fails.",
      "Spends nothing without --live. Exits with 0 if the default backend is ready."
    },
    footer = {"  pplx doctor", "  pplx doctor --live"})
public final class DoctorCommand extends Action {
  private static final String QUESTION = "In one sentence, what is the Model Context Protocol?";
  private static final ApiOptions BRISK =
      new ApiOptions(Duration.ofSeconds(15), 0, 0, null, _ -> {});

  @Option(
      names = "--live",
      description = "Also ask one real question through each ready backend. The API's is billed.")
  boolean live;

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Override
  protected void run(Context context) {
    Host host = context.host();
    Client client = context.client(Run.Origin.SCRIPT, BRISK);
    Report report = new Report(context, json);
    Check settings = Check.of("settings", () -> client.settings().all().size() + " set");
    report.add("pplx", List.of(system(), home(host), settings, LauncherCheck.of(host)));
    Set<String> ready = new HashSet<>();
    for (Backend backend : client.backends().all()) {
      List<Check> checks = new ArrayList<>(backend.diagnose());
      checks.add(
          !backend.isSetUp() || !passed(checks)
              ? Check.untested("answer", "This backend is not ready.")
              : live
                  ? Check.of("answer", () -> ask(context, backend))
                  : Check.untested("answer", "--live asks one real question."));
      if (backend.isSetUp() && passed(checks)) {
        ready.add(backend.name());
      }
      report.add(backend.name(), checks);
    }
    Check chosen =
        Check.of(
            "backend",
            () -> {
              String name = client.backends().choose(null).name();
              if (!ready.contains(name)) {
                throw Failure.setup(
                    "The default backend, " + name + ", is not ready.",
                    "Mend what failed under \"" + name + "\", or: pplx config set backend NAME");
              }
              return name + " is ready";
            });
    report.add("default", List.of(chosen));
    report.finish(chosen.state() == Check.Standing.OK);
    if (chosen.state() != Check.Standing.OK) {
      throw Failure.setup(report.safe(chosen.detail()), chosen.fix());
    }
  }

  private static boolean passed(List<Check> checks) {
    return checks.stream().noneMatch(check -> check.state() == Check.Standing.FAILED);
  }

  private static Check system() {
    return Check.ok(
        "version",
        Host.VERSION
            + ", Java "
            + Runtime.version()
            + ", "
            + Stream.of("os.name", "os.version", "os.arch")
                .map(System::getProperty)
                .collect(Collectors.joining(" ")));
  }

  private static Check home(Host host) {
    return Check.of(
        "state",
        () -> {
          try {
            Files.delete(Files.createTempFile(Disk.makeFolder(host.home()), ".doctor", ".tmp"));
            return host.home() + " can be written";
          } catch (IOException e) {
            throw Failure.setup(
                "Answers cannot be saved in " + host.home() + ": " + Disk.reason(e) + ".",
                "Point PPLX_HOME at a folder of your own.");
          }
        });
  }

  /** Describes the answer without its text, which on a subscription may draw on the account. */
  private static String ask(Context context, Backend backend) {
    long start = System.nanoTime();
    // The answer counts as a script's, so that -c does not follow it up.
    Client client = context.client(Run.Origin.SCRIPT, ApiOptions.DEFAULT);
    // Naming the same backend as the fallback overrides any fallback in the settings.
    Route route = Route.to(backend.name()).orElse(backend.name(), null);
    Answer answer = context.await(client.ask(Question.of(QUESTION), route, Events.NONE), true);
    String facts =
        String.format(
            Locale.ROOT,
            "%d characters and %d sources from %s in %.1f s%s. %s",
            answer.text().length(),
            answer.citations().size(),
            answer.model(),
            (System.nanoTime() - start) / 1e9,
            answer.costUsd() == null ? "" : " for " + Money.format(answer.costUsd()),
            String.join(" ", answer.notes()));
    return facts.strip();
  }
}
