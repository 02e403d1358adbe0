///usr/bin/env jbang "$0" "$@" ; exit $?
//DESCRIPTION Asks its arguments, and prints the answer as it comes, then its sources.
//JAVA 25+
//JAVA_OPTIONS -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dstdout.encoding=UTF-8
//SOURCES ../lib/script/package-info.java

import lib.core.Failure;
import lib.core.Text;
import lib.script.Pplx;

void main(String[] words) {
  try {
    var answer = new Pplx().stream(String.join(" ", words), IO::print);
    IO.println("\n");
    answer.citations().forEach(source -> IO.println("[" + source.index() + "] " + Text.oneLine(source.url())));
    answer.notes().forEach(note -> System.err.println("note: " + Text.oneLine(note)));
  } catch (Failure failure) {
    System.err.println("error: " + failure.getMessage() + "\n" + failure.hint());
    System.exit(failure.kind().exitCode());
  }
}
