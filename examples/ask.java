///usr/bin/env jbang "$0" "$@" ; exit $?
//DESCRIPTION Asks its arguments, and prints the answer as it comes, then its sources.
//JAVA 25+
//DEPS ../lib/script/package-info.java
//JAVA_OPTIONS -XX:TieredStopAtLevel=1 -Dstdout.encoding=UTF-8
//JAVA_OPTIONS --enable-native-access=ALL-UNNAMED

import lib.core.Answer;
import lib.core.Text;
import lib.script.Pplx;

void main(String[] words) {
  Pplx.run(pplx -> {
    var answer = pplx.stream(String.join(" ", words), IO::print);
    IO.print("\n" + Answer.sourceList(answer.cited()));
    answer.notes().forEach(note -> System.err.println("note: " + Text.oneLine(note)));
  });
}
