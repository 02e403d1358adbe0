package lib.verify;

import java.util.List;
import java.util.Map;
import lib.core.Citation;
import lib.host.Json;

/**
 * What an answer's sources were found to say. It never calls a claim true or false.
 *
 * @param costUsd what reading the pages cost
 */
public record Verification(String id, List<Finding> claims, List<String> notes, double costUsd) {
  /** How much of a source was to be had. */
  public enum Status {
    READ,
    SNIPPET,
    UNREACHABLE
  }

  /**
   * One cited sentence or table row.
   *
   * @param missing the figures and quotations that no source holds, of those that could be read
   * @param checked false if none could
   */
  public record Finding(
      String text, List<Evidence> sources, List<String> missing, boolean checked) {}

  /**
   * What one source says about one claim.
   *
   * @param date the page's own, or else the one that Perplexity gave; empty if neither is known
   * @param problem why the page was not read; empty if it was, or if nobody tried
   * @param passage the closest one; empty if none shares a word with the claim
   */
  public record Evidence(
      Citation source, Status status, String date, String problem, String passage) {}

  /** As {@code verify --json} prints it. */
  public Map<String, Object> json() {
    return Json.with("id", id)
        .with("claims", claims.stream().map(Verification::json).toList())
        .with("notes", notes);
  }

  private static Map<String, Object> json(Finding claim) {
    return Json.with("text", claim.text())
        .with("sources", claim.sources().stream().map(Verification::json).toList())
        .with("missing", claim.missing());
  }

  private static Map<String, Object> json(Evidence evidence) {
    return Json.with("index", evidence.source().index())
        .with("url", evidence.source().url())
        .with("status", evidence.status())
        .with("passage", evidence.passage());
  }
}
