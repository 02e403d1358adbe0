package lib.cli.setup;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import lib.cli.Context;
import lib.core.Failure;
import lib.core.Text;
import lib.host.CodeOrigin;
import lib.host.Host;
import lib.install.AppJar;
import lib.install.Launcher;
import lib.render.Messages;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * {@code update}. JBang fetches or builds the new code, with the user's trust, proxy and login
 * settings, and that code installs itself.
 */
@Command(
    description = "Install the launcher again from the catalog or clone that it came from.",
    footer = {"  pplx update", "  pplx update --from OWNER/REPO/catalog"})
public final class UpdateCommand extends LauncherCommand {
  private static final String UNCHANGED = " The launcher is unchanged.";
  private static final String NAME_IT = "Name a catalog or a clone: pplx update --from WHERE";

  @Option(
      names = "--from",
      paramLabel = "WHERE",
      description = "A catalog's address or a clone's folder, for this and later updates.")
  @Nullable String from;

  @Override
  protected void run(Context context) {
    Host host = context.host();
    Path file = installedFile(context);
    Launcher launcher =
        Launcher.at(file)
            .orElseThrow(() ->
                Failure.setup("There is no launcher at " + file + ".", "Write one: pplx install"));
    CodeOrigin origin = origin(host, launcher);
    String script = origin.script(launcher.script());
    Messages.aside(host, "Updating from " + origin.place());
    if (!origin.isClone()) {
      download(host, script);
    }
    List<String> install =
        List.of("install", "--dir=" + file.getParent(), "--name=" + launcher.name());
    if (Jbang.run(host, List.of(origin.javaOption(), script), install) != 0) {
      throw Failure.setup(
          script + " did not install itself." + UNCHANGED,
          "Mend what is reported above, and try again.");
    }
  }

  private static void download(Host host, String alias) {
    Path jar =
        Jbang.fetch(host, alias)
            .orElseThrow(() ->
                Failure.network(
                    "JBang could not fetch " + alias + "." + UNCHANGED,
                    "Check that the catalog can be reached, and try again."));
    // JBang keeps a download that was cut off, and would go on trying to run it.
    if (AppJar.isDamaged(jar)) {
      var _ = jar.toFile().delete();
      throw Failure.network(
          "The download of " + alias + " is incomplete or damaged." + UNCHANGED, "Try again.");
    }
  }

  private CodeOrigin origin(Host host, Launcher launcher) {
    CodeOrigin origin =
        from != null
            ? named(host, from)
            : launcher
                .origin()
                .or(() -> CodeOrigin.ofThisProgram(host))
                .orElseThrow(() ->
                    Failure.setup("JBang did not say where this launcher came from.", NAME_IT));
    if (origin.isClone() && !origin.has(launcher.script())) {
      throw Failure.setup("There is no clone of pplx at " + origin.place() + ".", NAME_IT);
    }
    return origin;
  }

  private static CodeOrigin named(Host host, String place) {
    if (place.matches("[./~].*") || (!place.contains("://") && Files.exists(host.path(place)))) {
      return CodeOrigin.clone(host.path(place));
    }
    String catalog = place.replaceFirst("^[a-z]+@", "");
    if (!catalog.matches("\\w\\S*")) {
      throw Failure.usage(
          "\"" + Text.brief(place, 80) + "\" is neither a folder nor a catalog.", NAME_IT);
    }
    return CodeOrigin.catalog(catalog);
  }
}
