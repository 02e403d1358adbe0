///usr/bin/env jbang "$0" "$@" ; exit $?
//DESCRIPTION Fills records with a project's releases of the last year, and prints one a line.
//JAVA 25+
//DEPS ../lib/script/package-info.java
//JAVA_OPTIONS -XX:TieredStopAtLevel=1 -Dstdout.encoding=UTF-8
//JAVA_OPTIONS --enable-native-access=ALL-UNNAMED

import lib.core.Question;
import lib.core.Recency;
import lib.core.Text;
import lib.script.Pplx;

record Release(String version, Optional<LocalDate> date) {}

record Releases(List<Release> releases) {}

void main(String[] words) {
  Pplx.run(pplx -> {
    var question = Question.builder("List the releases of " + String.join(" ", words)).recency(Recency.YEAR);
    for (var release : pplx.ask(question.build(), Releases.class).releases()) {
      IO.println(Text.oneLine(release.version()) + "\t" + release.date().map(LocalDate::toString).orElse(""));
    }
  });
}
