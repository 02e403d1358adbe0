package lib.verify;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import lib.core.Answer;
import lib.core.Citation;
import lib.core.ListedSource;
import lib.core.PageReader.Page;
import lib.core.PageReader.Reading;
import lib.core.Text;
import lib.verify.Verification.Evidence;
import lib.verify.Verification.Finding;
import lib.verify.Verification.Status;
import org.jspecify.annotations.Nullable;

/** Compares one answer's cited sentences with the text of their sources. */
public final class Verifier {
  private final Answer answer;
  private final Map<Integer, List<Citation>> byIndex;
  private final List<Tally> tallies = new ArrayList<>();
  private final Map<String, List<Tally>> byUrl = new LinkedHashMap<>();
  private int uncited;

  /** What is known of one claim so far. */
  private static final class Tally {
    final Claim claim;
    final List<Citation> sources;
    final Map<String, Evidence> evidence = new HashMap<>();
    final Set<Detail> held = new HashSet<>();
    final Set<String> onceHeld = new HashSet<>();
    boolean anyReadable;

    Tally(Claim claim, List<Citation> sources) {
      this.claim = claim;
      this.sources = sources;
    }
  }

  public Verifier(Answer answer) {
    this.answer = answer;
    byIndex = answer.citations().stream().collect(Collectors.groupingBy(Citation::index));
    for (Claim claim : Claim.in(answer.text(), answer.citations())) {
      List<Citation> sources =
          claim.numbers().stream()
              .flatMap(number -> byIndex.getOrDefault(number, List.of()).stream())
              .toList();
      if (sources.isEmpty()) {
        uncited += claim.details().isEmpty() ? 0 : 1;
        continue;
      }
      Tally tally = new Tally(claim, sources);
      tallies.add(tally);
      sources.stream()
          .map(Citation::url)
          .distinct()
          .forEach(url -> byUrl.computeIfAbsent(url, _ -> new ArrayList<>()).add(tally));
    }
  }

  /** The pages that are cited, each once. */
  public List<String> urls() {
    return List.copyOf(byUrl.keySet());
  }

  /** Compares with the excerpts that were saved with the answer, and says {@code why} in a note. */
  public Verification withSnippets(String why) {
    String note =
        why
            + ", so only the excerpts that were saved with the answer were searched. A page may"
            + " hold what its excerpt lacks.";
    return compare(Map.of(), byUrl.isEmpty() ? List.of() : List.of(note), 0);
  }

  /** Compares with the pages of {@link #urls}. */
  public Verification withPages(Reading reading) {
    Map<String, Page> pages = new HashMap<>();
    reading.pages().forEach(page -> pages.put(page.url(), page));
    return compare(pages, List.of(), reading.costUsd());
  }

  private Verification compare(Map<String, Page> pages, List<String> firstNotes, double costUsd) {
    List<String> notes = new ArrayList<>(firstNotes);
    Map<String, List<Citation>> citations =
        answer.citations().stream().collect(Collectors.groupingBy(Citation::url));
    byUrl.forEach((url, citing) -> {
      List<Citation> same = Objects.requireNonNull(citations.get(url));
      String problem = compare(same, pages.get(url.strip()), citing);
      if (!problem.isEmpty()) {
        notes.add(
            ListedSource.of(same).getFirst().markers()
                + " "
                + Page.unread(url, "", problem).whyUnread());
      }
    });
    List<Finding> findings = new ArrayList<>();
    Set<String> gone = new LinkedHashSet<>();
    for (Tally tally : tallies) {
      Finding finding = finding(tally);
      finding.missing().stream().filter(tally.onceHeld::contains).forEach(gone::add);
      findings.add(finding);
    }
    if (!gone.isEmpty()) {
      notes.add(
          "A page may have changed, since the excerpt that was saved with the answer holds "
              + Text.brief(String.join(", ", gone), 400)
              + ".");
    }
    if (tallies.isEmpty()) {
      notes.add("No sentence of this answer cites a source, so there is nothing to compare.");
    } else if (uncited > 0) {
      notes.add(
          "Not checked, for want of a cited source: "
              + VerificationView.count(uncited, "sentence")
              + " with figures or quotations.");
    }
    return new Verification(answer.id(), findings, notes, costUsd);
  }

  /** Sets one source beside the claims that cite it, and returns why its page was not read. */
  private static String compare(List<Citation> same, @Nullable Page page, List<Tally> citing) {
    List<Claim> claims = citing.stream().map(tally -> tally.claim).toList();
    String snippet =
        same.stream().map(Citation::snippet).distinct().collect(Collectors.joining("\n\n"));
    String text = page == null ? "" : page.text();
    String problem =
        page == null || !text.isBlank() ? "" : page.isRead() ? "it has no text" : page.problem();
    Status status =
        !text.isBlank() ? Status.READ : snippet.isBlank() ? Status.UNREACHABLE : Status.SNIPPET;
    String date = page == null || page.date().isBlank() ? same.getFirst().date() : page.date();
    PageIndex excerpt = new PageIndex(snippet, claims);
    PageIndex index = status == Status.READ ? new PageIndex(text, claims) : excerpt;
    for (Tally tally : citing) {
      // The excerpt of a page that failed can bear a figure out, but cannot speak against it.
      tally.anyReadable |= status != Status.UNREACHABLE && problem.isEmpty();
      for (Detail detail : tally.claim.details()) {
        if (tally.held.contains(detail) || index.holds(detail)) {
          tally.held.add(detail);
        } else if (excerpt.holds(detail)) {
          tally.onceHeld.add(detail.written());
        }
      }
      tally.evidence.put(
          same.getFirst().url(),
          new Evidence(
              same.getFirst(),
              status,
              date.replaceFirst("(?<=\\d)T\\d.*", ""),
              problem,
              index.closest(tally.claim)));
    }
    return problem;
  }

  private static Finding finding(Tally tally) {
    List<Evidence> sources = new ArrayList<>();
    for (Citation source : tally.sources) {
      Evidence page = Objects.requireNonNull(tally.evidence.get(source.url()));
      sources.add(new Evidence(source, page.status(), page.date(), page.problem(), page.passage()));
    }
    List<String> missing =
        tally.claim.details().stream()
            .filter(detail -> tally.anyReadable && !tally.held.contains(detail))
            .map(Detail::written)
            .distinct()
            .toList();
    return new Finding(tally.claim.text(), sources, missing, tally.anyReadable);
  }
}
