package lib.cli;

import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/**
 * One command. Picocli fills its fields, and it reports trouble by throwing a {@link Failure}.
 *
 * <p>The most used commands set {@code addMethodSubcommands = false}: the search for such methods
 * takes several milliseconds.
 */
public abstract class Action {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  /** Read from the raw arguments, so that it covers those that do not parse. */
  @Option(names = "--json-errors", description = "Report an error as JSON on stderr.")
  boolean jsonErrors;

  /** Set once the arguments are parsed. */
  CommandLine.@Nullable ParseResult parsed;

  /** Whether the user typed the option, rather than leaving it at its default. */
  protected final boolean wasGiven(String option) {
    return parsed != null && parsed.hasMatchedOption(option);
  }

  protected abstract void run(Context context);

  /** A chance to explain a known slip before picocli calls it something else. */
  protected void inspect(List<String> arguments) {}
}
