///usr/bin/env jbang "$0" "$@" ; exit $?
//DESCRIPTION Asks its arguments, then keeps asking in the same thread whatever the last answer left open.
//JAVA 25+
//DEPS ../lib/script/package-info.java
//JAVA_OPTIONS -XX:TieredStopAtLevel=1 -Dstdout.encoding=UTF-8
//JAVA_OPTIONS --enable-native-access=ALL-UNNAMED

import lib.core.Answer;
import lib.core.Text;
import lib.script.Pplx;

/** Each question comes from the answer before it, which is what {@code pplx batch} cannot do. */
void main(String[] words) {
  Pplx.run(pplx -> {
    var question = String.join(" ", words);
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
  });
}

Answer show(String question, Answer answer) {
  IO.println("## " + question + "\n\n" + answer.markdown());
  answer.notes().forEach(note -> System.err.println("note: " + Text.oneLine(note)));
  return answer;
}
