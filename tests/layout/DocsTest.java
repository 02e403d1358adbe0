package tests.layout;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lib.cli.CommandTree;
import lib.cli.HelpCommand;
import lib.cli.all.Programs;
import org.junit.jupiter.api.Test;
import tests.support.Needs;

/** The manual keeps up with the program. */
class DocsTest {
  private static void describe(List<CommandTree> path, Set<Class<?>> seen, StringBuilder page) {
    // A command that stands in two places is described in the first.
    if (seen.add(path.getLast().action())) {
      page.append("\n## ")
          .append(path.stream().map(CommandTree::name).collect(Collectors.joining(" ")))
          .append("\n\n```text\n");
      page.append(HelpCommand.fullText(path).replaceAll(" +\n", "\n")).append("```\n");
    }
    var tiedLast =
        path.getLast().items().stream()
            .sorted(Comparator.comparing(item -> item.backend() != null));
    tiedLast.forEach(
        item -> describe(Stream.concat(path.stream(), Stream.of(item)).toList(), seen, page));
  }

  @Test
  void commandReferenceIsTheRealHelp() throws IOException {
    var page =
        new StringBuilder(
            "# Commands\n\n"
                + "The output of `pplx help all`, and of each command's `--help`. A test fails when"
                + " this page differs from it.\n");
    describe(List.of(Programs.pplx().menu()), new HashSet<>(), page);
    var file = Needs.checkout().resolve("docs/commands.md");
    if (System.getenv("PPLX_UPDATE_SNAPSHOTS") != null) {
      Files.writeString(file, page);
    }
    assertTrue(
        page.toString().equals(Files.readString(file)),
        "docs/commands.md is stale; rewrite it with PPLX_UPDATE_SNAPSHOTS=1");
  }

  @Test
  void linksLeadSomewhereAndTheReadmeListsEveryPage() throws IOException {
    var readme = Needs.checkout().resolve("README.md");
    try (var docs = Files.list(readme.resolveSibling("docs"))) {
      for (var page :
          Stream.concat(Stream.of(readme), docs.filter(file -> file.toString().endsWith(".md")))
              .toList()) {
        assertTrue(
            page.equals(readme)
                || Files.readString(readme).contains("(docs/" + page.getFileName() + ")"),
            page + " is not in the README");
        for (var link :
            Pattern.compile("]\\((?!https?:)([\\w./-]+)(?:#([\\w-]+))?\\)")
                .matcher(Files.readString(page))
                .results()
                .toList()) {
          var target = page.resolveSibling(link.group(1));
          assertTrue(Files.exists(target), page + " links to " + target);
          assertTrue(
              link.group(2) == null
                  || Files.readString(target)
                      .toLowerCase(Locale.ROOT)
                      .replaceAll("[`,']", "")
                      .replace(' ', '-')
                      .contains("#-" + link.group(2) + "\n"),
              page + " links to " + link.group());
        }
      }
    }
  }
}
