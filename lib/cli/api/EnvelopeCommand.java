package lib.cli.api;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import lib.cli.Action;
import lib.cli.Context;
import lib.cli.NetworkFlags;
import lib.cli.Online;
import lib.client.Client;
import lib.core.Failure;
import lib.core.Run;
import lib.host.Disk;
import lib.host.Json;
import lib.render.AnswerView;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that answers in perplexity-cli's JSON envelope, and takes its shared flags. */
public abstract class EnvelopeCommand extends Action implements Online {
  @Mixin NetworkFlags network = new NetworkFlags();

  @Option(
      names = "--rate-limit",
      paramLabel = "N/s",
      converter = Rate.class,
      description = "The most requests a second; 0 for no limit. Default: 1.")
  double rateLimit = 1;

  @Option(names = "--pretty", description = "Indent the JSON.")
  boolean pretty;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Write the JSON to this file instead of stdout.")
  @Nullable String out;

  @Option(names = "--text", description = "Print for people instead of JSON.")
  boolean text;

  @Option(
      names = {"-q", "--quiet"},
      description = "Print nothing but errors on stderr.")
  boolean quiet;

  /** What these commands do anyway, but other commands teach people to ask for. */
  @Option(names = "--json", hidden = true)
  boolean json;

  private final long startedAt = System.nanoTime();

  /** Reads {@code 2} or {@code 2/s}. */
  public static final class Rate implements CommandLine.ITypeConverter<Double> {
    @Override
    public Double convert(String typed) {
      if (!typed.matches("(\\d+\\.?\\d*|\\.\\d+)(/s)?")) {
        throw new CommandLine.TypeConversionException(
            "'" + typed + "' is not a number of requests a second");
      }
      return Double.valueOf(typed.replace("/s", ""));
    }
  }

  /** Does the work, and ends with {@link #emit} unless it printed for people or a dry run. */
  abstract void execute(Context context);

  @Override
  protected final void run(Context context) {
    if (out != null && text) {
      throw Failure.usage("--out is for the JSON, not --text.", "Redirect instead: --text > FILE");
    }
    if (out != null && !network.dryRun) {
      checkWritable(context.host().path(out));
    }
    execute(context);
  }

  Client client(Context context) {
    return context.apiClient(Run.Origin.CLI, network.options(context.host(), rateLimit, quiet));
  }

  /** Shows the answer as it streams under {@code --text}, and else at most a spinner. */
  AnswerView view(Context context) {
    return AnswerView.open(
        context.host(),
        text
            ? (quiet ? AnswerView.Format.QUIET : AnswerView.Format.FULL)
            : quiet ? AnswerView.Format.NOTHING : AnswerView.Format.PROGRESS);
  }

  void emit(Context context, String command, Object result) {
    emit(context, command, (System.nanoTime() - startedAt) / 1_000_000, result);
  }

  void emit(Context context, String command, @Nullable Long elapsedMillis, Object result) {
    Object envelope =
        Json.object(
            "schema_version",
            "1",
            "provider",
            "perplexity",
            "command",
            command,
            "elapsed_ms",
            elapsedMillis,
            "result",
            result);
    String json =
        (pretty ? Json.pretty(envelope) : Json.write(envelope))
            .replace("<", "\\u003c")
            .replace(">", "\\u003e")
            .replace("&", "\\u0026");
    if (out == null) {
      context.print(json);
      return;
    }
    Path file = context.host().path(out);
    try {
      Files.writeString(file, json + "\n");
    } catch (IOException e) {
      context.print(json);
      throw unwritable(file, Disk.reason(e), "The result went to stdout instead.");
    }
  }

  /** Before the request, and without touching what the file holds. */
  private static void checkWritable(Path file) {
    String hint = "Choose another place. Nothing was sent.";
    try {
      if (!Files.exists(file, java.nio.file.LinkOption.NOFOLLOW_LINKS)) {
        Files.delete(Files.createFile(file));
      } else if (Files.isDirectory(file) || !Files.isWritable(file)) {
        throw unwritable(
            file, Files.isDirectory(file) ? "it is a folder" : "permission denied", hint);
      }
    } catch (IOException e) {
      throw unwritable(file, Disk.reason(e), hint);
    }
  }

  private static Failure unwritable(Path file, String why, String hint) {
    return Failure.usage("Cannot write --out " + file + ": " + why + ".", hint);
  }
}
