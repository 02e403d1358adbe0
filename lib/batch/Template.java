package lib.batch;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lib.columns.ColumnName;
import lib.core.Failure;
import lib.core.Text;

/**
 * A question with {@code {fields}} that each row fills. A doubled brace stands for a brace.
 *
 * @param literals the text around the fields, so one more than there are fields
 */
public record Template(List<String> literals, List<String> fields) {
  private static final Pattern BRACES = Pattern.compile("\\{\\{|}}|\\{([^{}]*)}|[{}]");
  private static final Pattern COLOUR = Pattern.compile("\\e\\[[\\d;]*m");
  private static final Pattern ODD_SPACE = Pattern.compile("[\\p{Zs}\\x{200B}\\x{FEFF}]");

  public static Template parse(String text) {
    List<String> literals = new ArrayList<>();
    List<String> fields = new ArrayList<>();
    StringBuilder literal = new StringBuilder();
    int done = 0;
    for (Matcher braces = BRACES.matcher(text); braces.find(); done = braces.end()) {
      literal.append(text, done, braces.start());
      String field = braces.group(1);
      if (field == null && braces.group().length() == 2) {
        literal.append(braces.group().charAt(0));
      } else if (field == null || ColumnName.key(field).isEmpty()) {
        throw Failure.usage(
            "The template has a brace that names no field, at character "
                + (braces.start() + 1)
                + ".",
            "Write a field as {name}, and a brace itself twice.");
      } else {
        literals.add(literal.toString());
        literal.setLength(0);
        fields.add(field.strip());
      }
    }
    literals.add(literal + text.substring(done));
    if (fields.isEmpty()) {
      throw Failure.usage(
          "The template has no {field}, so every row would ask the same.",
          "Name a column in single braces, as in \"Who runs {company}?\". A line of plain text is"
              + " {line}.");
    }
    return new Template(List.copyOf(literals), List.copyOf(fields));
  }

  /** A cell as it goes into a question, so that cells which look equal ask the same. */
  static String tidy(String cell) {
    String plain =
        Text.printable(
            COLOUR.matcher(cell).replaceAll("").replace("\r\n", "\n").replace('\r', '\n'));
    String spaced = ODD_SPACE.matcher(plain).replaceAll(" ");
    return Normalizer.normalize(spaced, Normalizer.Form.NFC).strip();
  }

  /** The question, given a value for each field. Braces in a value stay as they are. */
  String fill(List<String> values) {
    StringBuilder question = new StringBuilder(literals.getFirst());
    for (int i = 0; i < values.size(); i++) {
      question.append(values.get(i)).append(literals.get(i + 1));
    }
    return question.toString().strip();
  }
}
