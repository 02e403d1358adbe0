///usr/bin/env jbang "$0" "$@" ; exit $?
//DESCRIPTION Asks each line of standard input, four at a time, and prints a JSON line for each.
//JAVA 25+
//JAVA_OPTIONS -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dstdout.encoding=UTF-8
//SOURCES ../lib/script/package-info.java

import lib.core.Failure;
import lib.core.Question;
import lib.host.AnswerJson;
import lib.host.Disk;
import lib.host.Json;
import lib.script.Pplx;

void main() {
  var text = Disk.text(Disk.read(System.in, Question.MAX_BYTES, "The input"), "The input");
  var questions = text.lines().map(String::strip).filter(line -> !line.isEmpty()).toList();
  var pplx = new Pplx();
  var failures = questions.stream()
      .gather(Gatherers.mapConcurrent(4, question -> outcome(pplx, question)))
      .peek(line -> IO.println(Json.write(line)))
      .filter(line -> line.containsKey("error"))
      .count();
  System.exit(failures == 0 ? 0 : 1);
}

/** One failed question must not cost the answers to the others. */
Map<String, Object> outcome(Pplx pplx, String question) {
  try {
    return Json.object("question", question, "result", AnswerJson.of(pplx.ask(question)));
  } catch (Failure failure) {
    return Json.object("question", question, "error", failure.getMessage(), "hint", failure.hint());
  }
}
