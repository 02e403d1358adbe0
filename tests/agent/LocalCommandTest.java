package tests.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import lib.agent.LocalCommand;
import lib.core.Failure;
import lib.core.StopSignal;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tests.support.Needs;

class LocalCommandTest {
  private Project project;

  @BeforeEach
  void write(@TempDir Path folder) throws IOException {
    project =
        new Project(folder)
            .with("a.txt", "one\ntwo words\nThree\n")
            .with("dos.txt", "\uFEFFone\r\ntwo words\r\nThree\r\n")
            .with(".hidden", "dot\n")
            .with("image.bin", "one\0two")
            .with("src/Main.java", "class Main {\n  void main() {}\n}\n")
            .with("src/deep/[id] page.tsx", "one(1)\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '§',
      textBlock =
          """
          cat a.txt => one;two words;Three
          cat dos.txt => one;two words;Three
          cat ./src/../a.txt .hidden => ==> a.txt <==;one;two words;Three;==> .hidden <==;dot
          cat 'src/deep/[id] page.tsx' => one(1)
          cat src/deep/[id]\\ page.tsx => one(1)
          head -n 1 *.txt => ==> a.txt <==;one;==> dos.txt <==;one
          head -2 a.txt => one;two words
          head -n0 a.txt => [no output]
          tail -n 1 a.txt => Three
          tail -n +2 a.txt => two words;Three
          tail a.txt => one;two words;Three
          ls => a.txt;dos.txt;image.bin;src/
          ls -a => .hidden;a.txt;dos.txt;image.bin;src/
          ls -la src/ => §       32 Main.java;        - deep/§
          ls src/**/*.tsx => src/deep/[id] page.tsx
          ls */ => src:;Main.java;deep/
          grep -n 'e$' dos.txt => 1:one;3:Three
          grep -i three a.txt dos.txt => a.txt:Three;dos.txt:Three
          grep -rl one => a.txt;dos.txt;src/deep/[id] page.tsx
          grep -rn "main(" src => src/Main.java:2:  void main() {}
          grep -E "^(one|Three)$" a.txt => one;Three
          grep "one\\|Three" a.txt => one;Three
          grep -i '\\<THREE\\>\\|two w' a.txt => two words;Three
          grep -E '(three|one)?words|ones{0}$' a.txt => one;two words
          grep -- -x a.txt => [no output]
          find . -name "*.java" => src/Main.java
          find src -type d => src;src/deep
          find -maxdepth 1 -type f -name '*.t?t' => a.txt;dos.txt
          wc -l a.txt src/*.java => 3 a.txt;3 src/Main.java;6 total
          wc a.txt => 3 4 20 a.txt
          pwd => .
          file a.txt image.bin src => a.txt: text, 20 bytes;image.bin: binary data, 7 bytes;src: directory
          tree src => src/;  Main.java;  deep/;    [id] page.tsx
          tree -L 1 src => src/;  Main.java;  deep/
          """)
  void prints(String command, String lines) {
    assertEquals(lines, project.run(command).replace('\n', ';'));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "rm a.txt",
        "sh -c ls",
        "/bin/cat a.txt",
        "cat",
        "cat src",
        "cat image.bin",
        "cat a.txt | wc",
        "cat a.txt; ls",
        "cat a.txt && ls",
        "cat a.txt > b",
        "cat < a.txt",
        "cat $(ls)",
        "cat `ls`",
        "cat $HOME",
        "ls\nrm a.txt",
        "ls\rrm a.txt",
        "cat a\0b",
        "cat 'a.txt",
        "find . -delete",
        "find . -exec rm {} +",
        "find . -fprint b",
        "find -type l",
        "find -name",
        "tree -o b",
        "tree -L x",
        "tail -f a.txt",
        "head -n -1 a.txt",
        "head -n 99999999999 a.txt",
        "grep one",
        "grep -f a.txt a.txt",
        "grep -R one .",
        "grep -E '(' a.txt",
        "grep '[' a.txt",
        "grep -E '(a)\\1' a.txt",
        "grep -E '(?i)a' a.txt",
        "grep -E 'a{2}{2}' a.txt",
        "file -C a.txt",
        "ls -R",
        "cat *.none"
      })
  void refuses(String command) {
    var before = project.run("ls -la");
    var result = project.run(command);
    assertTrue(result.startsWith("refused: ") && !result.contains("\n"), result);
    assertEquals(before, project.run("ls -la"));
  }

  @Test
  void longOutputIsCutAndSaysSo() {
    project.with("long.txt", "0123456789\n".repeat(5000)).with("wide.txt", "😀".repeat(50_000));
    assertTrue(
        project
            .run("cat long.txt")
            .endsWith("0123456789\n[cut after 1454 lines: narrow the command, or use tail -n +N]"));
    assertEquals("😀".repeat(7999), project.run("cat wide.txt").lines().findFirst().orElseThrow());
    assertEquals(400, project.run("grep 😀 wide.txt").codePoints().count());
  }

  @Test
  void hugeFilesAndCommandsAreRefused() throws IOException {
    try (var file = new RandomAccessFile(project.root.resolve("huge.log").toFile(), "rw")) {
      file.setLength(3L << 30);
    }
    assertEquals("refused: huge.log is over 8 MiB", project.run("tail huge.log"));
    assertEquals("refused: huge.log is over 8 MiB\nsrc/Main.java", project.run("grep -rl class"));
    assertTrue(project.run("cat " + "a".repeat(3000)).contains("over 2000 characters"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      value = {"(.*a){30}b => [no output]", "((|)(|)(|)){99}b => b", "(a|c)*b => b"})
  void patternsThatMakeOtherMatchersBacktrackAreAnswered(String pattern, String result) {
    project.with("slow.txt", "a".repeat(20_000) + "\nb\n");
    assertEquals(result, project.run("grep -E '" + pattern + "' slow.txt"));
  }

  @Test
  void patternsThatWouldTakeTooMuchAreRefused() {
    project.with("slow.txt", "a".repeat(1_000_000) + "b");
    assertTrue(
        project.run("grep -E '((((){999}){999}){999}){999}b' slow.txt").contains("multiply"));
    assertEquals(
        "refused: line 1 of slow.txt is too long for this pattern",
        project.run("grep -E '(a|.){900}b' slow.txt"));
  }

  @Test
  void aCommandEndsAtItsTimeLimit() {
    assertTrue(project.run("grep -r one", Duration.ZERO).contains("time limit"));
  }

  @Test
  void globsDoNotBacktrack() {
    project.with("a".repeat(200), "x");
    assertEquals("[no output]", project.run("find -name '" + "*a".repeat(60) + "*b'"));
  }

  @Test
  void aStopEndsTheCommand() {
    var stop = new StopSignal();
    stop.cancel();
    assertThrows(
        Failure.class,
        () -> LocalCommand.run(project.host(), "grep -r x", 100, Duration.ofMinutes(1), stop));
  }

  @Test
  void randomPatternsMatchAsTheSystemsGrepDoes() {
    var grep = Needs.program("grep").toString();
    project.with("t", "\nab\na b\nAB\naab\nb+a\na|b\n(a)\nba.\n1a2\na{2}\nb]\n");
    var atoms =
        List.of(
            "a",
            "b",
            ".",
            "[ab]",
            "[^a]",
            "[]a]",
            "[[:upper:]0-9]",
            "\\.",
            " ",
            "(a|b)",
            "(ab)",
            "(b|a?)",
            "(a(b| )b?)",
            "ab",
            "aab",
            "(aab|1a2)",
            "a|b");
    var counts = List.of("", "", "", "*", "+", "?", "{2}", "{1,}");
    var random = new Random(6);
    for (int i = 0; i < 240; i++) {
      var text = new StringBuilder(random.nextInt(3) == 0 ? "^" : "");
      for (int n = random.nextInt(3); n >= 0; n--) {
        text.append(atoms.get(random.nextInt(atoms.size())));
        text.append(counts.get(random.nextInt(counts.size())));
      }
      var pattern = text + (random.nextInt(3) == 0 ? "$" : "");
      pattern = i % 3 == 1 ? pattern.replaceAll("[(){}|+?]", "\\\\$0") : pattern;
      var flags = (i % 3 == 0 ? "-nE" : "-n") + (i % 4 == 0 ? "i" : "");
      assertEquals(
          project.real(grep, flags, pattern, "t"),
          project.run("grep " + flags + " '" + pattern + "' t").replace("[no output]", ""),
          flags + " " + pattern);
    }
  }
}
