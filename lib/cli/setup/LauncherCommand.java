package lib.cli.setup;

import java.nio.file.Path;
import lib.cli.Action;
import lib.cli.Context;
import lib.host.CodeOrigin;
import lib.host.Host;
import lib.install.Installer;
import lib.install.Jvm;
import lib.install.Launcher;
import lib.install.Launchers;
import lib.install.Training;
import lib.render.Messages;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The options that name a launcher, with {@code install} and {@code uninstall}. */
public abstract class LauncherCommand extends Action {
  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "The launcher's folder. Default: ~/.local/bin.")
  @Nullable String folder;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description =
          "The launcher's name. Default: pplx; perplexity for api.java, pplx-ui for ui.java.")
  @Nullable String name;

  Path file(Context context) {
    Host host = context.host();
    return Launchers.file(
        folder == null ? Launchers.defaultFolder(host) : host.path(folder),
        name == null ? context.program().menu().name() : name);
  }

  private static String mainClass(Context context) {
    return switch (context.program().menu().name()) {
      case "perplexity" -> "app.api";
      case "pplx-ui" -> "app.ui";
      default -> Setup.MAIN_CLASS;
    };
  }

  /** Without --dir, a launcher that is known to be elsewhere is meant. */
  Path installedFile(Context context) {
    Path usual = file(context);
    return Launchers.find(context.host(), mainClass(context), context.program().menu().name())
        .map(Launcher::file)
        .filter(found -> folder == null && (name == null || found.endsWith(usual.getFileName())))
        .orElse(usual);
  }

  /** {@code install}. */
  @Command(
      description = "Install a fast launcher that needs neither JBang nor a clone.",
      footer = {"  pplx install", "  pplx install --dir ~/bin --name px"})
  public static final class Install extends LauncherCommand {
    @Override
    protected void run(Context context) {
      String training = System.getProperty(Training.PROPERTY);
      if (training != null) {
        new TrainingRun(context).run(training);
        return;
      }
      Host host = context.host();
      Installer.Installed installed =
          Installer.install(
              host,
              file(context),
              mainClass(context),
              Jvm.classPath(),
              CodeOrigin.ofThisProgram(host).orElse(null),
              launcher -> {
                Messages.aside(host, "Training Java's start-up cache, which takes a few seconds.");
                Training.train(host, launcher);
              });
      context.print("Installed " + installed.launcher().file());
      installed
          .launcher()
          .origin()
          .ifPresent(origin -> Messages.aside(host, "Updates will come from " + origin.place()));
      if (installed.untrained() != null) {
        Messages.note(
            host,
            "The launcher works but starts slowly, as training failed: " + installed.untrained());
      }
      Launchers.hidden(host, installed.launcher()).ifPresent(why -> Messages.note(host, why));
    }
  }

  /** {@code uninstall}. */
  @Command(
      description = "Remove the launcher. Your history, settings and login stay.",
      footer = "  pplx uninstall")
  public static final class Uninstall extends LauncherCommand {
    @Override
    protected void run(Context context) {
      Host host = context.host();
      Path file = installedFile(context);
      if (Installer.uninstall(file)) {
        context.print("Removed " + file);
        Messages.aside(host, "Your data stays in " + host.home());
      } else {
        Messages.note(host, "There is no launcher at " + file + ", so nothing was removed.");
      }
    }
  }
}
