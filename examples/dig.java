///usr/bin/env jbang "$0" "$@" ; exit $?
//DESCRIPTION Asks its arguments, then keeps asking in the same thread whatever the last answer left open.
//JAVA 25+
//JAVA_OPTIONS -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dstdout.encoding=UTF-8
//SOURCES ../lib/script/package-info.java

import lib.core.Answer;
import lib.core.Failure;
import lib.core.Text;
import lib.script.Pplx;

/** Each question comes from the answer before it, which is what {@code pplx batch} cannot do. */
void main(String[] words) {
  var pplx = new Pplx();
  var question = String.join(" ", words);
  try {
    var answer = show(question, pplx.ask(question));
    for (int depth = 0; depth < 3; depth++) {
      var open = pplx.followUp(answer, "What is the most important question that this leaves open? Give only the question, or NONE.");
      question = Text.oneLine(open.text());
      if (!question.contains("?")) {
        break;
      }
      question = question.substring(0, question.indexOf('?') + 1);
      answer = show(question, pplx.followUp(answer, question));
    }
  } catch (Failure failure) {
    System.err.println("error: " + failure.getMessage() + "\n" + failure.hint());
    System.exit(failure.kind().exitCode());
  }
}

Answer show(String question, Answer answer) {
  IO.println("## " + question + "\n\n" + answer.markdown());
  answer.notes().forEach(note -> System.err.println("note: " + Text.oneLine(note)));
  return answer;
}
