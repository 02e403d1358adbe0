package lib.verify;

import static lib.render.SafeMarkdown.link;
import static lib.render.SafeMarkdown.literal;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import lib.core.Money;
import lib.core.Text;
import lib.host.Host;
import lib.host.Terminal;
import lib.render.Line;
import lib.render.Messages;
import lib.render.Style;
import lib.verify.Verification.Evidence;
import lib.verify.Verification.Finding;
import lib.verify.Verification.Status;

/** A verification for people: at a terminal, in a pipe or in a report. */
public final class VerificationView {
  private VerificationView() {}

  /** The findings on stdout, then the notes and the cost on stderr. */
  public static void print(Host host, Verification verification) {
    for (Finding claim : verification.claims()) {
      print(host, 0, Line.of(claim.text(), Style.BOLD));
      if (!claim.missing().isEmpty()) {
        print(host, 2, Line.of(missing(claim), Style.WARNING));
      }
      for (Evidence evidence : claim.sources()) {
        // The address is never wrapped by us, so that it can be clicked and copied.
        boolean colour = host.hasColour(Terminal.Stream.OUT);
        String url = Text.oneLine(evidence.source().url());
        host.out()
            .print(
                Style.ACCENT.apply("  [" + evidence.source().index() + "] ", colour)
                    + Style.DIM.linkedTo(url).apply(url, colour)
                    + Style.DIM.apply(remarks(evidence), colour)
                    + "\n");
        if (!evidence.passage().isEmpty()) {
          print(host, 6, Line.of(evidence.passage(), Style.PLAIN));
        }
      }
      host.out().print("\n");
    }
    if (!verification.claims().isEmpty()) {
      print(host, 0, Line.of(summary(verification), Style.PLAIN));
    }
    printNotes(host, verification);
  }

  /** What goes to stderr, also beside JSON. */
  public static void printNotes(Host host, Verification verification) {
    verification.notes().forEach(note -> Messages.note(host, note));
    if (verification.costUsd() > 0) {
      Messages.aside(host, "api · " + Money.format(verification.costUsd()));
    }
  }

  private static void print(Host host, int indent, Line line) {
    List<Line> rows =
        host.isScreen(Terminal.Stream.OUT)
            ? line.wrap(Math.clamp(host.terminal().size().columns(), 20, 110) - indent)
            : List.of(line);
    for (Line row : rows) {
      host.out().print(" ".repeat(indent) + row.paint(host.hasColour(Terminal.Stream.OUT)) + "\n");
    }
  }

  /** As the last section of a report. */
  public static String markdown(Verification verification) {
    List<String> blocks = new ArrayList<>(List.of("## What the sources say"));
    if (!verification.claims().isEmpty()) {
      blocks.add(summary(verification));
    }
    verification.notes().forEach(note -> blocks.add("Note: " + literal(note)));
    for (Finding claim : verification.claims()) {
      blocks.add("#### " + literal(claim.text()));
      if (!claim.missing().isEmpty()) {
        blocks.add("**" + literal(missing(claim)) + "**");
      }
      for (Evidence evidence : claim.sources()) {
        String url = evidence.source().url();
        blocks.add(
            "- "
                + link("[" + evidence.source().index() + "] " + url, url)
                + literal(remarks(evidence)).replaceFirst("^·", " ·")
                + (evidence.passage().isEmpty() ? "" : "\n  > " + literal(evidence.passage())));
      }
    }
    return String.join("\n\n", blocks) + "\n";
  }

  private static String missing(Finding claim) {
    boolean whole = claim.sources().stream().allMatch(source -> source.status() == Status.READ);
    return (whole ? "Not in its sources: " : "Not in what could be read of its sources: ")
        + String.join("; ", claim.missing());
  }

  private static String remarks(Evidence evidence) {
    String state =
        switch (evidence.status()) {
          case READ -> evidence.passage().isEmpty() ? "no passage is close" : "";
          case SNIPPET -> "saved excerpt only";
          case UNREACHABLE -> evidence.problem().isEmpty() ? "no excerpt was saved" : "";
        };
    String problem = evidence.problem().isEmpty() ? "" : "unreachable: " + evidence.problem();
    return List.of(evidence.date(), problem, state).stream()
        .filter(remark -> !remark.isEmpty())
        .map(remark -> " · " + Text.oneLine(remark))
        .collect(Collectors.joining());
  }

  private static String summary(Verification verification) {
    List<Finding> claims = verification.claims();
    long lacking = claims.stream().filter(claim -> !claim.missing().isEmpty()).count();
    long unchecked = claims.stream().filter(claim -> !claim.checked()).count();
    return count(claims.size(), "cited sentence")
        + ", "
        + (lacking == 0 ? "none" : lacking)
        + " with a figure or quotation that was not found"
        + (unchecked == 0 ? "." : ", " + unchecked + " with no source that could be read.");
  }

  static String count(long number, String thing) {
    return number + " " + thing + (number == 1 ? "" : "s");
  }
}
