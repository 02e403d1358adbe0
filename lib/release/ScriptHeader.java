package lib.release;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What a script's JBang directives say about starting it.
 *
 * @param javaOptions its own and those of every source that it includes
 * @param sharesClasses whether it asks for a class archive
 */
record ScriptHeader(
    String description, int oldestJava, List<String> javaOptions, boolean sharesClasses) {
  static ScriptHeader of(Path script) throws IOException {
    List<String> lines = Files.readAllLines(script);
    List<String> options = new ArrayList<>();
    gatherOptions(script.toRealPath(), new HashSet<>(), options);
    return new ScriptHeader(
        String.join(" ", words(lines, "DESCRIPTION")),
        Integer.parseInt(words(lines, "JAVA").getFirst().replace("+", "")),
        options.stream().distinct().toList(),
        lines.contains("//CDS"));
  }

  private static void gatherOptions(Path file, Set<Path> seen, List<String> options)
      throws IOException {
    if (seen.add(file)) {
      List<String> lines = Files.readAllLines(file);
      options.addAll(words(lines, "JAVA_OPTIONS"));
      for (String source : words(lines, "SOURCES")) {
        gatherOptions(file.resolveSibling(source).normalize(), seen, options);
      }
    }
  }

  private static List<String> words(List<String> lines, String directive) {
    String start = "//" + directive + " ";
    return lines.stream()
        .filter(line -> line.startsWith(start))
        .flatMap(line -> List.of(line.substring(start.length()).strip().split(" +")).stream())
        .toList();
  }
}
