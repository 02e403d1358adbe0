package lib.cli.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import lib.api.ApiOptions;
import lib.cli.Action;
import lib.cli.CommandTree;
import lib.cli.Context;
import lib.client.Client;
import lib.core.Failure;
import lib.core.Reason;
import lib.core.Run;
import lib.host.ApiKey;
import lib.host.Disk;
import lib.host.Host;
import lib.host.Terminal;
import lib.render.Messages;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code login --api} and {@code logout --api}. */
public final class KeyCommands {

  private KeyCommands() {}

  /** For a program that has only the API, where {@code --api} goes without saying. */
  public static List<CommandTree> commands() {
    return List.of(
        CommandTree.of("login", StoreKey.class), CommandTree.of("logout", RemoveKey.class));
  }

  /** {@code api login}. */
  @Command(
      description = {
        "Check an API key with a free call, and store it under PPLX_HOME.",
        "The key is read from a hidden prompt, or from stdin. PERPLEXITY_API_KEY wins over it."
      },
      footer = "  pplx api login < key.txt")
  public static final class StoreKey extends Action {
    @Option(names = "--api", description = "Implied here.")
    boolean api;

    @Override
    protected void run(Context context) {
      store(context);
    }
  }

  /** {@code api logout}. */
  @Command(description = "Remove the stored API key.", footer = "  pplx api logout")
  public static final class RemoveKey extends Action {
    @Option(names = "--api", description = "Implied here.")
    boolean api;

    @Override
    protected void run(Context context) {
      remove(context);
    }
  }

  /** Reads a key, and stores it unless Perplexity refuses it or cannot be asked. */
  public static void store(Context context) {
    Host host = context.host();
    String key = ApiKey.checked(read(host), "The input", "Copy a key from " + ApiKey.PAGE);
    check(host, key);
    Path file = ApiKey.file(host);
    try {
      Disk.writeDurably(file, (key + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      throw Failure.setup("Cannot write " + file + ": " + Disk.reason(e) + ".", "Check PPLX_HOME.")
          .causedBy(e);
    }
    context.print("Perplexity accepts the key. It is stored in " + file);
    if (!ApiKey.cleaned(host).equals(key)) {
      Messages.note(host, ApiKey.VARIABLE + " holds another key, which is used while it is set.");
    }
  }

  public static void remove(Context context) {
    Host host = context.host();
    Path file = ApiKey.file(host);
    try {
      context.print(Files.deleteIfExists(file) ? "Removed the stored key." : "No key was stored.");
    } catch (IOException e) {
      throw Failure.setup("Cannot remove " + file + ": " + Disk.reason(e) + ".", "Check PPLX_HOME.")
          .causedBy(e);
    }
    if (host.env(ApiKey.VARIABLE) != null) {
      Messages.note(host, ApiKey.VARIABLE + " is still set, so the API can still be used.");
    }
  }

  private static String read(Host host) {
    if (!host.terminal().isAttached(Terminal.Stream.IN)) {
      return Disk.text(Disk.read(host.in(), 1 << 20, "The input"), "The input");
    }
    Console console =
        Optional.ofNullable(System.console())
            .orElseThrow(() ->
                Failure.usage(
                    "The key cannot be typed unseen while stdout is redirected.",
                    "Pipe it in: pplx login --api < FILE"));
    char[] typed = console.readPassword("API key from %s (not shown): ", ApiKey.PAGE);
    return typed == null ? "" : new String(typed);
  }

  /** The list of models costs nothing, and only a good key gets it. */
  private static void check(Host host, String key) {
    Map<String, String> environment = new HashMap<>(host.environment());
    environment.put(ApiKey.VARIABLE, key);
    Host trial =
        new Host(
            environment,
            host.in(),
            host.out(),
            host.err(),
            Terminal.NONE,
            host.directory(),
            host.ticker());
    try {
      var _ = Client.open(trial, Run.Origin.CLI, List.of(), ApiOptions.DEFAULT).api().models();
    } catch (Failure failure) {
      if (failure.reason() == Reason.NO_CREDIT) {
        Messages.note(host, failure);
        return;
      }
      String hint =
          failure.reason() == Reason.BAD_KEY ? "Copy it again from " + ApiKey.PAGE : failure.hint();
      throw failure.withText(failure.getMessage(), "Nothing was stored. " + hint);
    }
  }
}
